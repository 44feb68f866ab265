"""Learns a site's own tags, suggests them for other documents, and writes them into front matter.

site.py and tag_set.py read the tags. texts.py and mentions.py measure the documents, ridge.py
compares them, features.py describes each pair of a document and a tag, and model.py scores the pairs.
starter/ stands in where a site has few tags. suggestions.py is the entry point.
"""
