"""The durable side: games and their events as rows, in SQLite or PostgreSQL."""
