"""Finds the keywords of a whole corpus, and what sets each group apart. Start at groups.py."""
