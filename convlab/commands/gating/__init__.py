"""The parts of `convlab gate`. Each `on_*` module is one way to play, and returns the report."""
