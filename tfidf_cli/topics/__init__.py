"""Sorts documents into named topics, and scores how much each document says."""
