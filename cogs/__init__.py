"""Slash commands, buttons and forms: each parses, calls one action and replies."""
