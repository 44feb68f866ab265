"""A first set of tags for a site that has few or none."""
