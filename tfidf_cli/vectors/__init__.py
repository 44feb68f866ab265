"""The document-term matrix, similar documents and near copies."""
