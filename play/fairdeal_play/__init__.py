"""The `fairdeal` command. Nothing here is for importing."""

__all__: list[str] = []
