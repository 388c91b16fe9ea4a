"""The plumbing from a Discord interaction to its reply. The features are in `cogs/`."""
