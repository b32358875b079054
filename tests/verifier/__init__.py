"""The installed `fairdeal-verify`, run as its users run it."""
