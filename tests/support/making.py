"""Stored things for tests, made through the real services."""

from concurrent.futures import ThreadPoolExecutor
from datetime import time

from django.db import connection

from cases import script
from cases.formats.masking import Masker
from cases.models import Suite, Term
from cases.services.drafts import create_case
from cases.services.versions import freeze
from convlab.accounts.models import User
from convlab.jobs.runner import due_jobs, run_now
from runs.models import Run, Schedule, Target
from runs.services.start_run import new_run, start_gate
from runs.services.transcripts import arrival, store
from runs.worker.worker import Worker

TERMS = [
    {"name": "Classic", "group": "variant", "also": ["older variant"], "signs": ["S-110", "S-120"]},
    {"name": "Nova", "group": "variant", "also": ["current variant"], "signs": ["S-510", "S-520"]},
    {"name": "shaft seal", "group": "seal"},
    {"name": "housing seal", "group": "seal", "also": ["O-ring"]},
]


def person(*roles, username=None):
    """`person("author", "reviewer")`; with no role, a viewer."""
    name = username or f"{'-'.join(roles) or 'viewer'}-{User.objects.count()}"
    return User.objects.create_user(name, **{f"is_{role}": True for role in roles})


def suite(name="Pump support", terms=TERMS, language="en"):
    made = Suite.objects.create(name=name, language=language)
    Term.objects.bulk_create(Term(suite=made, **term) for term in terms)
    return made


def case(suite, id, *turns, frozen=True, **fields):
    """Turns as in a file: `{"user": "Hello", "expect": [{"mentions": "S-110"}]}`."""
    made = create_case(suite, script.Case.model_validate({"id": id, "turns": turns, **fields}), None)
    if frozen:
        freeze(made, None)
    return made


def target(url, name="Assistant", *, concurrency=8, **settings):
    settings = {"protocol": "openai", "url": url, "model": "test", "retries": 0, **settings}
    return Target.objects.create(name=name, settings=settings, concurrency=concurrency)


def gate(suite, target, only=None, **fields):
    return start_gate(new_run(suite, Run.Kind.GATE, target, None, **fields), only)


def schedule(suite, target, **fields):
    """A nightly gate, or with a `simulator` a simulation."""
    usual = {"kind": "simulation" if "simulator" in fields else "gate", "time": time(2), "token_cap": 10**6}
    return Schedule.objects.create(suite=suite, target=target, **usual | fields)


def play_waiting(*runs):
    """Play all waiting work as a worker would, and reload these runs. The test needs `transactional_db`."""

    def work():
        Worker().play()
        run_now(due_jobs().filter(task__startswith="runs."))
        connection.close()

    with ThreadPoolExecutor(1) as pool:  # Playwright's event loop may have this thread.
        pool.submit(work).result()
    for run in runs:
        run.refresh_from_db()


def run_jobs():
    """Give each job that is due a try, as a worker would."""
    run_now(due_jobs())


def add_transcripts(suite, transcripts, by):
    """Queue real conversations, unmasked."""
    masker = Masker(suite.term_values())
    arrivals = [arrival(transcript, masker, mask=False) for transcript in transcripts]
    store(suite, arrivals, by)
    return arrivals
