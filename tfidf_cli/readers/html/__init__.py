"""Web pages, and HTML inside other text."""
