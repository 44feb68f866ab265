"""Builds the search index, stores it in the cache, and reads its postings."""
