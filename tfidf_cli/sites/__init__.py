"""What each site generator reads: which files are its posts, where their tags are, and how to spell one.

generator.py has the questions that each generator answers, and recognition.py lists the generators.
"""
