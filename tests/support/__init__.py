"""Seeded games and forged records, for tests and benchmarks."""
