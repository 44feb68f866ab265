"""Saved email."""
