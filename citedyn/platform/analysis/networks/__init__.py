"""A corpus as a network of works or of groups, for other tools to draw and analyse."""
