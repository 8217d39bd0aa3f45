"""People deciding: the queue, decisions, promotion and agreement with the judge."""
