"""Corpus counts, the JSON file that keeps them, and the formulas that weigh a term by them."""
