"""Finding the work that a reference describes: in the corpus, or else outside it."""
