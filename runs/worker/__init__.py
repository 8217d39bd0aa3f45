"""The leased worker. It runs in a thread of the web app, under Celery, or inside a command."""
