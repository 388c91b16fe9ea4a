"""What every message is built from."""
