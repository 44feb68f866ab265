"""Serves a Corpus to an assistant, over the Model Context Protocol."""
