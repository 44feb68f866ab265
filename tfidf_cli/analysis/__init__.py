"""Documents to tokens and candidate phrases."""
