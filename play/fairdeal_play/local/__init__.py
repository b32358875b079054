"""A game against three computers, with this device as its operator."""
