"""Documents to a Batch of tokens, words and candidate keywords. Start at analyzer.py."""
