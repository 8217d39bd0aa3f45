"""How the API says no."""

from ninja import Schema


class ApiError(Schema):
    detail: str


REFUSALS = {frozenset({401, 403, 404, 409, 422}): ApiError}
"""For an operation's `response`."""
