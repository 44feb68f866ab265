"""One class for each site generator, and one for a site that none of them made."""
