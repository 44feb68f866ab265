"""Measures candidates. measurements.py lists what is measured, and evidence.py has the facts to draw on."""
