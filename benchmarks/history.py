"""A team's history in PostgreSQL: one day of real work on the demo, copied by SQL as often as needed.

Import it only once Django is set up.
"""

import time

from django.db import connection, models, transaction

from cases.models import Suite
from cases.transcript import Exchange, Reply, Transcript
from convlab.accounts.models import AuditEvent, User
from convlab.demo.install import install
from convlab.demo.server import serve
from review.models import Candidate, Decision
from review.services.decisions import decide
from review.services.duplicates import group_new
from review.services.queue import waiting
from runs.models import Campaign, Conversation, Run, RunCase, RunSlice, RunSummary, Turn
from runs.services.campaigns import CampaignPlan, start_campaign
from tests.support import making
from tests.support.making import add_transcripts

_COPIED = (Campaign, Run, RunCase, Conversation, Turn, RunSummary, RunSlice, Candidate, Decision, AuditEvent)
_IDS_A_DAY = 10_000
_SHIFT = f"day * {_IDS_A_DAY}"
_SPECIAL = {
    "shown_id": f"shown_id + {_SHIFT}",
    "run_case_ids": f"(SELECT jsonb_agg(it::bigint + {_SHIFT}) FROM jsonb_array_elements(run_case_ids) it)",
    "fingerprint": "CASE fingerprint WHEN '' THEN '' ELSE md5(fingerprint || day) END",
    "request_key": "''",
}
_SPAN = "interval '2 hours'"  # Between two copies.


def first_day(by: User) -> Suite:
    """Two gates, a simulation, twenty escalations, and decisions on nine in ten of the candidates."""
    stand_ins = serve(delay=0)
    try:
        suite = install(stand_ins.url, "en")
        demo = suite.demo
        for target in (demo.after, demo.before):
            making.play_waiting(making.gate(suite, target))
        scenarios, personas = list(suite.scenarios.all()), list(suite.personas.all()) or [None]
        plan = CampaignPlan(
            suite, scenarios, [demo.before], [demo.user], personas, count=2, sample_rate=0.2, seed=1
        )
        start_campaign(plan, by)
        making.play_waiting()
    finally:
        stand_ins.close()
    add_transcripts(suite, [_escalation(number) for number in range(20)], by)
    for number, pk in enumerate(waiting().order_by("id").values_list("id", flat=True)):
        if number % 10:
            decide(pk, by, "confirmed", 1 + number % 2, ("reference", "constraint", "knowledge")[number % 3])
    group_new()
    return suite


def _escalation(number: int) -> Transcript:
    said = (f"Which seals fit pump {number}?", "And the other one?", "That is not what I asked.")
    return Transcript(exchanges=tuple(Exchange(user=text, reply=Reply(text="It is S-510.")) for text in said))


def grow_to(turns: int) -> float:
    """Copy the first day until this many turns are stored; the answer is how many seconds that took."""
    started = time.perf_counter()
    a_day = Turn.objects.filter(pk__lt=_IDS_A_DAY).count()
    days = range(Turn.objects.count() // a_day, -(-turns // a_day))
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")  # Copies of sound rows need no checks.
        for model in _COPIED:
            fields = [field for field in model._meta.concrete_fields if not field.generated]
            cursor.execute(
                f"INSERT INTO {model._meta.db_table} ({', '.join(_name(field) for field in fields)}) "
                f"SELECT {', '.join(map(_copied, fields))} "
                f"FROM generate_series({days.start}, {days.stop - 1}) day, {model._meta.db_table} "
                f"WHERE {model._meta.pk.column} < {_IDS_A_DAY} ORDER BY day"
            )
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")  # As autovacuum would have by now.
    return time.perf_counter() - started


def _name(field: models.Field) -> str:
    return connection.ops.quote_name(field.column)


def _copied(field: models.Field) -> str:
    if field.primary_key or field.related_model in _COPIED:
        return f"{_name(field)} + {_SHIFT}"
    if isinstance(field, models.DateTimeField):
        return f"{_name(field)} + day * {_SPAN}"
    return _SPECIAL.get(field.column, _name(field))
