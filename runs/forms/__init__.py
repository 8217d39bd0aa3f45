"""The forms of runs, targets, simulations and diagnoses."""
