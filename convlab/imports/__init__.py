"""Files in and out of a suite. An import is first a plan, which changes nothing, and is then written."""
