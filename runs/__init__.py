"""Playing it: targets, runs and their conversations."""
