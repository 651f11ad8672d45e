"""What people download from a search site: finding it, telling what it is, and reading it."""
