"""Whether this process is the `tfidf` command, and not a program that uses the library."""

is_running = False
