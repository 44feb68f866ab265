"""The fields of documents, such as a table's columns: their values, groups made by them, and --where."""
