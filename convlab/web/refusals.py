"""How the API says no."""

from ninja import Schema


class Refusal(Schema):
    detail: str


REFUSALS = {frozenset({401, 403, 404, 409, 422}): Refusal}
"""For an operation's `response`."""
