"""The `fairdeal-server` command. Its flags and routes are public, and nothing here is for importing."""

__all__: list[str] = []
