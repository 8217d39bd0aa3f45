import json
from typing import Any

from django.db import models


class OrderedJSONField(models.JSONField):
    """Stored as text. PostgreSQL's jsonb sorts keys, and a model heeds their order in a tool's schema."""

    def db_type(self, connection: Any) -> str:
        return "text"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return json.dumps(value)
