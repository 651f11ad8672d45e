"""What all formats share: checking, merging and numbering records, and matching citations."""
