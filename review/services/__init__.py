"""The queue, decisions, promotion, duplicates, and agreement with the judge."""
