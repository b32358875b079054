"""Speed goals, each measured as a ratio within one run."""
