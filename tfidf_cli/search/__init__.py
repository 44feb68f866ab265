"""Search. index.py is the way in.

In the folder `indexing`, terms.py says what a token is found under, segments.py builds postings, and store.py
keeps them in the cache for as long as snapshot.py sees no change.

ranking.py takes a query through syntax.py, queries.py (with variants.py), scoring.py (with latent.py
and fusion.py) and phrases.py. hits.py and snippets.py show the result.
"""
