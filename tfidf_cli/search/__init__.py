"""Search. index.py is the way in.

Indexing: terms.py says what a token is found under, segments.py builds postings, and store.py keeps them
in the cache for as long as snapshot.py sees no change.
A query: ranking.py takes it through syntax.py, queries.py (with variants.py), scoring.py (with latent.py and
fusion.py) and phrases.py. hits.py and snippets.py show the result.
"""
