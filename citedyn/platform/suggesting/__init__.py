"""What a reference list lacks, and how often a work with that list will be cited."""
