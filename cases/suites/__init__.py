"""A suite's terms, and the versions and comments of its cases."""
