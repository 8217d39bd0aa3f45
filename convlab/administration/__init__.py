"""Settings that concern the whole installation: people, tokens, audit, privacy and status."""
