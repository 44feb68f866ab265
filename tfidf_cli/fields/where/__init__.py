"""Selects documents for --where. A document whose field cannot be compared is left out and counted."""
