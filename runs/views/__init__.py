"""The pages of runs, targets, trials, simulations and diagnoses."""
