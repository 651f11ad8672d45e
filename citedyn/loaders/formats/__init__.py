"""One module for each format. It maps that format's files to batches, and cleans nothing."""
