"""The eval sets and test files of Google's Agent Development Kit, as cases and scenarios."""

from pathlib import PurePosixPath
from typing import Any

from cases.formats.fields import as_list, as_mapping, field, text_field
from cases.formats.foreign_checks import agrees_with, calls
from cases.formats.found import Found, id_from
from cases.i18n import gettext as _
from cases.messages import short
from cases.script import Case, Scenario


def fits(record: dict[str, Any]) -> bool:
    old = as_list(record.get("data"))
    return bool(
        field(record, "eval_id") or field(record, "conversation_plan") or (old and is_old_turn(old[0]))
    )


def is_old_turn(item: Any) -> bool:
    """Early versions wrote a conversation as a plain list of these."""
    return isinstance(item, dict) and {"query", "expected_tool_use"} <= item.keys()


def read(record: dict[str, Any], found: Found, place: str) -> None:
    found.format, found.made_up_ids = "Google ADK", True
    id = text_field(record, "eval_id") or text_field(record, "name")
    plan = field(record, "conversation_scenario") or record
    if field(field(record, "session_input") or field(record, "initial_session"), "state"):
        found.note(_("The initial state of the task's environment cannot be carried over."), place)
    if field(record, "final_session_state"):
        found.note_setting("final_session_state", place)
    if goal := text_field(plan, "conversation_plan"):
        opening = text_field(plan, "starting_prompt")
        persona = field(plan, "user_persona")
        scenario = {
            "id": id or id_from(f"{opening} {goal}"),
            "goal": f"{goal}\n\nBegin with: {opening}" if opening else goal,
            "persona": persona if isinstance(persona, str) else text_field(persona, "description"),
            "overall": _rubrics(record),
        }
        found.scenarios.append(Scenario.model_validate(scenario))
        return
    turns = [_turn(item, found, place) for item in as_list(record.get("conversation"))]
    turns += map(_old_turn, as_list(record.get("data")))
    id = id or PurePosixPath(found.name).name.partition(".")[0]
    found.cases.append(Case.model_validate({"id": id, "always": _rubrics(record), "turns": turns}))


def _turn(invocation: Any, found: Found, place: str) -> dict[str, Any]:
    user = field(invocation, "user_content")
    for kind in (
        key for part in _parts(user) for key, value in as_mapping(part).items() if value and key != "text"
    ):
        found.note(_("A part of a message is not text but “%(kind)s”.") % {"kind": short(kind)}, place)
    between = field(invocation, "intermediate_data")
    uses = as_list(field(between, "tool_uses")) + [
        field(part, "function_call")
        for event in as_list(field(between, "invocation_events"))
        for part in _parts(field(event, "content"))
    ]
    checks = [calls(text_field(use, "name"), field(use, "args")) for use in uses if use]
    answer = _text(field(invocation, "final_response"))
    return {"user": _text(user), "expect": checks + _answer(answer) + _rubrics(invocation)}


def _old_turn(item: Any) -> dict[str, Any]:
    uses = as_list(field(item, "expected_tool_use"))
    checks = [calls(text_field(use, "tool_name"), field(use, "tool_input")) for use in uses]
    return {"user": text_field(item, "query"), "expect": checks + _answer(text_field(item, "reference"))}


def _answer(text: str) -> list[dict[str, Any]]:
    return [agrees_with(text)] if text else []


def _parts(content: Any) -> list[Any]:
    return as_list(field(content, "parts"))


def _text(content: Any) -> str:
    said = (text_field(part, "text") for part in _parts(content) if not field(part, "thought"))
    return "\n".join(filter(None, said))


def _rubrics(holder: Any) -> list[dict[str, Any]]:
    contents = (field(rubric, "rubric_content") for rubric in as_list(field(holder, "rubrics")))
    return [{"judge": text_field(content, "text_property")} for content in contents]
