"""Starting and finishing runs, trials, campaigns and diagnoses, and storing targets and transcripts."""
