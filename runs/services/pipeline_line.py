"""The command with which a pipeline runs a stored suite's gate."""

import shlex

from django.conf import settings
from django.http import HttpRequest

from cases.models import Suite
from runs.analytics.gate_history import whole_gates


def pipeline_line(request: HttpRequest, suite: Suite | None) -> str:
    """For the assistant that the suite was last gated on. What is not known stays NAME."""
    gates = whole_gates().filter(suite=suite, target__isnull=False, target__archived_at=None)
    options = {
        "server": settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/"),
        "suite": suite.name if suite else "NAME",
        "target": gates.values_list("target__name", flat=True).first() or "NAME",
    }
    return "convlab gate " + " ".join(_option(name, value) for name, value in options.items())


def _option(name: str, value: str) -> str:
    # A value that starts with a dash would be read as an option of its own.
    return f"--{name}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"
