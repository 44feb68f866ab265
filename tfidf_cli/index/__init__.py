"""Counts, corpus statistics, the statistics file and the cache."""
