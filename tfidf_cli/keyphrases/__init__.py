"""Keywords, in three steps: features.py measures candidates, model.py turns the measurements into
named factors, and selection.py picks the list. Summaries and themes are built on those lists.

The folder is not called keywords, because `tfidf_cli.keywords` is the library's function.
"""
