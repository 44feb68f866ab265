"""The fitted curves that turn measurements into the named factors of a score, and their file."""
