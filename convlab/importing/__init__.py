"""Merging what files hold into a suite: first a plan, which changes nothing, then writing it."""
