"""Adds tags to the front matter of Markdown files, and changes no other byte."""
