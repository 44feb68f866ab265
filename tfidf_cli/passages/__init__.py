"""Cuts a document into passages, and says where each lies in its source. splitting.py is the way in."""

PASSAGE_SIZE = 130  # This is in words.
