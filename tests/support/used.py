"""An installation with something in every table. `call` runs these functions in its own process."""

import json
import re
from collections import Counter
from datetime import UTC, datetime
from html import unescape
from urllib.parse import urlsplit

from django.apps import apps
from django.db import models
from django.test import Client
from django.urls import resolve

from cases.formats.logs import Entry
from cases.models import Case, Comment, Scenario, Version
from cases.services import proposals
from convlab.accounts import links, tokens
from convlab.accounts.models import User
from convlab.demo.install import install, serve_stand_ins
from convlab.imports.bases import exported
from convlab.privacy.models import Retention
from convlab.privacy.purge import purge
from review.models import Fault, Note
from review.services import decisions, duplicates, labels
from review.services.promotion import promote
from review.services.screening import Screening
from runs.encryption import decrypt, encrypt
from runs.models import Conversation, Demo, Installation, KeptReply, SuiteSettings, Target
from runs.models.webhooks import Webhook
from runs.services.campaigns import CampaignPlan, start_campaign
from runs.services.diagnoses.start_diagnosis import diagnose_run
from runs.services.judge_probes import start_probe
from runs.targets.base import Secrets
from runs.worker import presence
from tests.support import making, reviewing, traffic
from tests.support.chat import ChatServer

PASSWORD = "a sample password"
KEY = "sk-sample-key"
_AWKWARD = "Größe \\N \\. \t\r\n \"' 密封 🙂 \u2028 %s {}"


def call(site, function):
    """What one of the functions below returns in that installation."""
    return site.call(function)


def use_everything():
    """Needs a line for each new table that no line here fills in passing."""
    admin = User.objects.create_superuser("admin", PASSWORD)
    reviewer = making.person("author", "reviewer")
    links.new_link(reviewer)
    tokens.create(admin, "Pipeline", "author")
    Retention.objects.create(pk=1, played_days=36500)
    presence.report("elsewhere", 0)
    _use_the_demo(admin)
    _review(admin, reviewer)


def _use_the_demo(admin):
    suite, demo = install(serve_stand_ins().url, "en"), Demo.objects.get()
    gate = making.gate(suite, demo.before, only=[case.key for case in suite.cases.order_by("id")[:3]])
    plan = CampaignPlan(
        suite, list(suite.scenarios.all()), [demo.before], [demo.user], [suite.personas.first()], seed=1
    )
    start_campaign(plan, admin)
    making.play_waiting(gate)
    making.play_waiting(diagnose_run(gate, admin, 40))
    making.schedule(suite, demo.before, simulator=demo.user, weekday=6, paused=True)
    Comment.objects.create(case=suite.cases.first(), author=admin, text=_AWKWARD)
    exported(suite, admin, "yaml", drafts=False)
    suite.exports.get().copies.create(name="suite.yaml", parts={})
    proposals.skip(suite, proposals.open_proposals(suite).proposals[0], admin)


def _review(admin, reviewer):
    suite = making.suite("Judged")
    judge = reviewing.judge_target(ChatServer, lambda reply: "please" in reply)
    judge.set_secrets(Secrets(key=KEY))
    judge.settings["params"] = {"zebra": 1.0, "ant": None, "mouse": {"z": [0.1], "a": 2**60}}
    judge.next_request_at = datetime(2020, 2, 29, 23, 59, 59, 999_999, UTC)
    judge.save()
    start_probe(judge.snapshot(), admin)
    making.run_jobs()
    gate = reviewing.judged_gate(suite, ChatServer, judge, ["Yes, please.", _AWKWARD])
    SuiteSettings.objects.filter(suite=suite).update(baseline=gate)
    KeptReply.objects.create(conversation=gate.conversations.first(), number=1, right=True)
    sealed = {"sealed_address": encrypt(judge.server.url), "sealed_secret": encrypt(KEY)}
    Webhook.objects.create(name="Chat", language="en", host="127.0.0.1", **sealed).deliveries.create(run=gate)
    labels.label(labels.rulings(gate.conversations.first())[0], reviewer, True)

    promoted, dismissed, purged = reviewing.escalation(suite), *reviewing.escalations(suite, 2)
    Screening(suite, admin).run([Entry(traffic.FINE), Entry(traffic.CORRECTED)])
    duplicates.group_new()
    promote(promoted.pk, reviewer, 2, Fault.objects.create(name="Tone").name)
    decisions.decide(dismissed.pk, reviewer, "assistant_right")
    Note.objects.create(conversation=dismissed, author=reviewer, text="Kept")
    Note.objects.create(conversation=dismissed, author=reviewer, text="Its id must not come back").delete()
    purge(purged, [], admin)
    Conversation.objects.filter(pk=dismissed.pk).update(goal_results=models.Value(None, models.JSONField()))


def contents():
    """Every column of every table as the models read it, without any of the backup's code."""

    def cell(field, value):
        if field.name.startswith("sealed_") and value:
            return decrypt(value)
        return json.dumps(value, sort_keys=True) if isinstance(field, models.JSONField) else repr(value)

    tables = {}
    for model in apps.get_models(include_auto_created=True):
        fields, rows = model._meta.concrete_fields, model._base_manager.order_by("pk")
        tables[model._meta.label] = {
            field.name: [cell(field, value) for value in rows.values_list(field.attname, flat=True)]
            for field in fields
        } | {
            f"{field.name} is NULL": list(rows.filter(**{f"{field.name}__isnull": True}).values_list("pk"))
            for field in fields
            if isinstance(field, models.JSONField)
        }
    tables["key order"] = {
        "settings": [json.dumps(target.settings) for target in Target.objects.order_by("pk")]
    }
    return tables


def next_note_id():
    return Note.objects.create(conversation=Conversation.objects.first(), author=User.objects.first()).pk


def open_everything():
    """Read all stored values, and follow the admin's links. Returns the routes that were opened."""
    for row in (*Version.objects.all(), *Scenario.objects.all()):
        row.value()
    for case in Case.objects.all():
        case.draft_value()
    for conversation in Conversation.objects.all():
        [str(result) for turn in conversation.played().turns for result in turn.results]
    assert KEY in [target.secrets().key for target in Target.objects.all() if target.settings_value()]
    assert Installation.salt()

    browser = Client(headers={"host": "localhost"})
    assert browser.post("/sign-in/", {"username": "admin", "password": PASSWORD}).status_code == 302
    waiting, seen, opened = ["/"], {"/"}, Counter()
    while waiting:
        route = resolve(urlsplit(path := waiting.pop(0)).path).url_name
        if opened[route] >= 3:
            continue
        opened[route] += 1
        page = browser.get(path, follow=True)
        assert page.status_code == 200, (path, page.status_code)
        html = page.text if page["Content-Type"].startswith("text/html") and not page.streaming else ""
        found = {unescape(link) for link in re.findall(r'<a [^>]*href="(/[^"#]*)', html)} - seen
        seen |= found
        waiting += sorted(found)
    return sorted(filter(None, opened))
