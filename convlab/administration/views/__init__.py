"""The pages of the installation's settings."""
