"""What Corpus delegates to, where a job is more than one call into ranking."""
