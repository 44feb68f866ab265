"""What finished tokens show of their document: its distinct words, its layout, and where phrases can run."""
