"""What runs in the background: the scheduler, the outbox sender and the odds worker."""
