"""From options and paths to analysed documents and their statistics."""
