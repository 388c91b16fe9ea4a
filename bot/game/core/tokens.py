"""The numbers by which a button finds what it was made for."""

import random

STALE = "That is out of date: it has been done already, or the game has moved on."


def new_token() -> int:
    """Random, not counted, so that no gap betrays a secret and no undo makes one valid again."""
    return random.getrandbits(60) + 1
