"""The names of the columns that every publication has."""

STANDARD_COLUMNS = ("id", "year", "date", "title", "venue", "field", "authors")
NAMING = ("id", "title", "year")
