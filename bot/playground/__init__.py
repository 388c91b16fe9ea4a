"""The real bot in a browser page, on SimCord's offline Discord."""
