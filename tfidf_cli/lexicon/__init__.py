"""What is known of each word of a language, as one table that is built once on a machine and then mapped.

This folder knows no particular language. Each class in `analysis/languages` says what goes into its table.
"""
