"""The one store of analysed documents and of everything that is derived from them.

It is disposable, and nothing depends on it. The lexicons are not part of it, since they hold no user's text.
"""
