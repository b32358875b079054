"""Alembic scripts. A released one never changes."""
