"""Events and state as Discord messages."""
