"""What the bot posts in a channel: ticks, rounds and digests."""
