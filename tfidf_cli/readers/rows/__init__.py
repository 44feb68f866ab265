"""Files that hold one document a row."""
