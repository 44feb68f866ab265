"""Search: terms.py and postings.py index, scoring.py ranks, snippets.py shows, and index.py keeps it all."""
