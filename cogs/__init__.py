"""One cog for each feature: its commands, and the handlers of its buttons and forms."""
