"""News for people: what has changed, its words, and how Slack, Teams and mail get it."""
