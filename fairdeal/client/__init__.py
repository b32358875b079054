"""The player's side of protocol section 7. Private: its public names are in `fairdeal`."""
