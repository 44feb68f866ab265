"""The metadata at the top of a post, as site generators and note-taking programs write it."""
