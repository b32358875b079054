"""The operator's side: holds the seeds, turns requests into events, and signs. Private."""
