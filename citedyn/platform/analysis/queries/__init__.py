"""Looking things up: what every corpus answers, and how one in memory does."""
