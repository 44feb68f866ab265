"""The command line: one module for each command. The only home of click and rich."""
