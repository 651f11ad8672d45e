"""Shares that rise or fade: of a year's publications, or of its citations."""
