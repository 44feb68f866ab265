"""The keywords of a whole corpus, and what sets each group of its documents apart. Start at groups.py."""
