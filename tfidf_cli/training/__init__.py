"""Evaluates and tunes the ranking on documents that have known keywords. Start at labelled.py."""
