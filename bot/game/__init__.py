"""The actions, who may do them, and who may see what. Nothing here knows Discord."""
