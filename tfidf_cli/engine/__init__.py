"""Runs a function over the batches of a corpus, through the cache, in this process, in others or on Dask."""
