"""From what an action has to say to posts in the outbox, and what becomes of them."""
