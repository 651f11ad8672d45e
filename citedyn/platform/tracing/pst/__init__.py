"""PST-Bench: its release, and the format that loads it."""
