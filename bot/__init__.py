"""Mithridate: the resist and poison rules of the Chaos Fantasy System, for Discord."""
