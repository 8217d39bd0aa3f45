"""The panel beside a target's form that tries its settings, saved or not."""

import json
from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from cases.values import storable
from convlab.accounts.access import Request
from convlab.jobs.queue import enqueue
from convlab.jobs.task import Attempt
from convlab.jobs.views import job_state
from convlab.web import params
from runs.engine.played import PlayedTurn
from runs.engine.verdicts import never_matched
from runs.forms.targets import TargetForm
from runs.models import Target
from runs.targets import reasons
from runs.targets.http.answer_tree import nodes
from runs.targets.http.settings import HttpSettings, Memory
from runs.targets.probe.memory import MemoryTest, Proof, try_memory
from runs.targets.probe.session_id import place_found, usual_places
from runs.targets.probe.talk import ConnectionTestTurn, Talk, send_one
from runs.targets.probe.wire import Wire

_TEMPLATE = "runs/targets/test.html"
_VARIABLE = "try_var_"


@dataclass(frozen=True)
class Remedy:
    """A change of settings that may mend what went wrong."""

    label: str
    sets: dict[str, Any]


def trial_inputs(form: TargetForm, sent: QueryDict) -> dict[str, Any]:
    """The message and the variables to try the target with. They are not saved."""
    setup = form.pasted.setup
    if hasattr(form, "settings"):
        needed = form.settings.variables_needed
    elif "url" in form.start.settings:
        needed = form.start.settings_value().variables_needed
    else:
        typed = (name.removeprefix(_VARIABLE) for name in sent if name.startswith(_VARIABLE))
        needed = frozenset({*setup.variables, *typed})
    values = {name: sent.get(_VARIABLE + name) or setup.variables.get(name, "") for name in sorted(needed)}
    return {
        "try_message": storable(sent.get("try_message") or setup.message).strip(),
        "try_variables": {name: storable(value) for name, value in values.items()},
    }


def try_form(request: Request, start: Target) -> HttpResponse:
    """Says at once what the form lacks. Otherwise a worker tries it, from where runs will be played."""
    context = _checked(start, request.POST)
    if not context["ready"]:
        return render(request, _TEMPLATE, context)
    if start.pk:
        job = enqueue("runs.try_target", start.pk, request=request)
    else:
        unsaved = json.dumps({"use": start.use, "settings": start.settings})
        job = enqueue("runs.try_target", request=request, unsaved=unsaved)
    return job_state(request, job.pk)


def findings_html(target_id: int | None, sent: QueryDict, attempt: Attempt) -> str:
    """Sends one message, or with `test` plays the conversations that try the assistant's memory."""
    start = (
        Target.objects.get(pk=target_id) if target_id else Target(**json.loads(params.text(sent, "unsaved")))
    )
    context = _checked(start, sent)  # Again, since the stored secrets may now be for another address.
    if not context["ready"]:
        return render_to_string(_TEMPLATE, context)
    form, guessed, variables = context["form"], context["guessed"], context["try_variables"]
    memory, doing = None, _("Waiting for the answer…")
    if "test" in sent and form.target().use == Target.Use.ASSISTANT:
        memory = attempt.wait_for(try_memory(form.settings, form.secrets, variables), doing)
        talk = memory.first
    else:
        message = context["try_message"] or _("Hello! Please answer in one short sentence.")
        talk = attempt.wait_for(send_one(form.settings, form.secrets, variables, message), doing)
    last = talk.turns[-1]
    with_id = (talk.opening or talk.turns[0].wire) if guessed else None
    found = place_found(with_id) if with_id else ""
    context |= {
        "talk": talk,
        "last": last,
        "turns": _transcript(talk),
        "memory": memory,
        "second_turns": memory and memory.second and _transcript(memory.second),
        "warning": talk.warning or (memory and memory.second and memory.second.warning),
        "unmatched": never_matched([turn.reply.unmatched_paths for turn in talk.turns if turn.reply]),
        "found": {guessed: found} if found else {},
        "asks_session": not _asks_reply(last) and _asks_session(last, None if found else with_id),
        "asks_reply": _asks_reply(last),
        "remedies": _remedies(form, last, memory),
    }
    return render_to_string(_TEMPLATE, context)


def _checked(start: Target, sent: QueryDict) -> dict[str, Any]:
    """The panel's context before anything is sent."""
    form, guessed = _form_to_try(start, sent)
    is_valid = form.is_valid()
    inputs = trial_inputs(form, sent)
    lacking = [name for name, value in inputs["try_variables"].items() if not value.strip()]
    return {"form": form, "guessed": guessed, "lacking": lacking, "ready": is_valid and not lacking, **inputs}


def _form_to_try(start: Target, sent: QueryDict) -> tuple[TargetForm, str]:
    """Also the field, if any, that has a guess for the session id's path, which only an answer can show."""
    form = _nameless(start, sent)
    name = "before_session_path" if sent.get("before_url") else "session_path"
    if name not in form.errors or sent.get(name):
        return form, ""
    guessed = sent.copy()
    guessed[name] = " || ".join(usual_places(opening=bool(sent.get("before_url"))))
    return _nameless(start, guessed), name


def _asks_reply(last: ConnectionTestTurn) -> bool:
    return bool(last.error and last.error.code == reasons.no_path().code)


def _asks_session(last: ConnectionTestTurn, searched: Wire | None) -> bool:
    """Where the guess found no id in the `searched` answer, or an id came in place of a cookie."""
    if searched:
        return bool(searched.tree or searched.headers)
    if not (last.wire and last.error == reasons.no_cookie()):
        return False
    shown = nodes([*last.wire.tree, *last.wire.headers])
    return any(offer.use == "session" for node in shown for offer in node.offers)


def _nameless(start: Target, sent: QueryDict) -> TargetForm:
    form = TargetForm(start, sent)
    del form.fields["name"]  # It has no bearing on the connection.
    return form


def _transcript(talk: Talk) -> list[tuple[PlayedTurn, Wire | None]]:
    return [
        (PlayedTurn(number=number, user=turn.user, reply=turn.reply, error=turn.error), turn.wire)
        for number, turn in enumerate(talk.turns, 1)
    ]


def _remedies(form: TargetForm, last: ConnectionTestTurn, memory: MemoryTest | None) -> list[Remedy]:
    if last.error and last.error.code == reasons.stream_cut().code and "ends_unmarked" in form.fields:
        return [Remedy(_("The stream has no closing event"), {"ends_unmarked": True})]
    refused = bool(
        last.error and last.wire and last.wire.answer.startswith(("HTTP 400", "HTTP 404", "HTTP 422"))
    )
    forgot = memory and memory.first.works and memory.remembers != Proof.YES
    if (refused or forgot) and form.protocol is HttpSettings and form.cleaned_data["memory"] == Memory.OUR_ID:
        return [Remedy(_("Try with a session id from the assistant"), {"memory": Memory.THEIR_ID})]
    return []
