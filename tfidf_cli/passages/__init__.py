"""Cuts a document into passages, and says where each lies in its source. splitting.py is the way in."""

PASSAGE_SIZE = 150  # This is in words.
