"""Runs a task over a corpus: chunks, the cache, processes and Dask. It knows no feature."""
