"""Poisons as people write them: TOML, the book's stat blocks, and the built-in catalogue."""
