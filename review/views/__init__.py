"""The pages of the queue, of promotion and of the judges."""
