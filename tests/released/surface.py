"""What programs and stored data rely on, as lines that a later release may add to but not drop."""

import re
from importlib import import_module


def surface():
    return sorted({*_options(), *_api(), *_file_keys(), *_reasons()})


def _options():
    from convlab.cli import parser_for
    from convlab.commands import COMMANDS

    for name in COMMANDS:
        for action in parser_for(name)._actions:
            for option in action.option_strings or [action.dest]:
                yield f"command {name} {option}"
                yield from (f"command {name} {option} {choice}" for choice in action.choices or ())


def _api():
    from convlab.api import api

    schema = api.get_openapi_schema()
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            yield f"api {method} {path}"
            yield from (f"api {method} {path} {it['name']}" for it in operation["parameters"])
    for name, shape in schema["components"]["schemas"].items():
        yield from (f"api {name} {key}" for key in shape.get("properties", ()))


def _file_keys():
    from cases import script
    from cases.checks.registry import KINDS
    from runs.reports import values

    models = [script.CaseFile, script.Case, script.Turn, script.Branch, script.Scenario, script.Term]
    models += [
        values.About,
        values.CaseReport,
        values.ConversationReport,
        values.TurnReport,
        values.CheckReport,
    ]
    for model in models:
        yield from (f"key {model.__name__} {name}" for name in model.model_fields)
    yield from (f"check {kind}" for kind in KINDS)


def _reasons():
    """With all its parameters on one line: a template that asks for a new one cannot show a stored reason."""
    from cases.reasons import _templates

    import_module("convlab.urls")
    for code, template in _templates.items():
        if not code.startswith("unstored."):
            yield " ".join(["reason", code, *sorted(set(re.findall(r"%\((\w+)\)", template)))])
