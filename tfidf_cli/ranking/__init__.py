"""Counts to scores: keywords, search, similarity and summaries."""
