"""Prints the labelled lines that masking gets wrong, its recall and its false masks."""

from benchmarks.masking.score import LINES, score

result = score(LINES)
print(*result.wrong, sep="\n")
print(f"Masked {result.found} of {result.details} details. False masks: {result.false_masks}")
