"""The rules, pure: (state, input, die) -> (state, events). Times are game seconds."""
