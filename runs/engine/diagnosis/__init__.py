"""Experiments on a script: why it failed, its shortest version, and how far its constraint holds."""
