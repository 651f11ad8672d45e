"""Groups of publications: those of an author, a venue, a topic, or any value of a column."""
