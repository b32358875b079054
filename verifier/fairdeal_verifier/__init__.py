"""The `fairdeal-verify` command. Every module here is private."""

__all__: list[str] = []
