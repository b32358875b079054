"""What each `fairdeal-server` command does."""
