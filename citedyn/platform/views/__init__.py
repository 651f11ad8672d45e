"""What people look at: the report, the explorer, the Bloom perspective and network files."""
