"""Evaluation and tuning, on documents that have a field of known keywords. Start at labelled.py."""
