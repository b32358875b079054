"""A request that came to nothing, which is not the same as an answer that fails a check."""

UNREACHABLE = "unreachable"


class ServiceError(Exception):
    """The server could not be reached (`status` is None), or did not do as asked. `str()` is safe to show."""

    def __init__(self, message: str, status: int | None = None, code: str = UNREACHABLE) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
