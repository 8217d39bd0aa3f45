"""Exploring: scenarios, personas, and the campaigns in which a simulated user plays them."""
