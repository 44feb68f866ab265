"""Each document's keywords. Start at scoring.py, which takes the steps in order.

`variants/` pools the candidates that are one thing, `measuring/` measures them, `model/` turns the
measurements into named factors, and overlaps.py keeps a list from repeating itself.

The folder is not called keywords, because `tfidf_cli.keywords` is the library's function.
"""
