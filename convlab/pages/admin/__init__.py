"""Settings that concern the whole installation: people, audit, privacy and status."""
