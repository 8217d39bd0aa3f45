"""Candidates and judged conversations for the tests of the review app."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from cases import script
from cases.services.drafts import save_draft
from cases.services.versions import in_suite
from cases.transcript import Exchange, Reply, Transcript
from review.services import claims, decisions
from review.services.promotion import promote
from review.services.queue import QueueFilters
from runs.models import Conversation, Run, SuiteSettings, Target
from runs.services.start_run import launch, new_run
from tests.support import making
from tests.support.chat import said
from tests.support.making import add_transcripts

SEALS = [
    ("I have the older variant. Which seals does it have?", "It has a shaft seal and a housing seal."),
    ("What is the number of the housing seal?", "The housing seal is S-520."),
    ("Thanks, I will order that.", "You are welcome."),
]


def escalation(suite, exchanges=SEALS):
    """A queued real conversation, of pairs of what the user and the assistant said."""
    made = [
        Exchange(user=user, reply=Reply(text=reply) if isinstance(reply, str) else reply)
        for user, reply in exchanges
    ]
    transcript = Transcript(exchanges=made, outside_id=f"ticket-{Conversation.objects.count()}")
    return Conversation.objects.get(pk=add_transcripts(suite, [transcript], None)[0].pk)


def escalations(suite, count):
    """Their numbers differ, so they are no near-duplicates."""
    return [escalation(suite, [(f"Where is order {n}?", f"Order {n} is lost.")]) for n in range(count)]


def forgetful(body):
    """An assistant that answers for the current variant, whatever it was told."""
    return dict(SEALS).get(said(body)[-1], "I do not know.")


def simulate(suite, chat_server, count=1, assistant=forgetful, sample_rate=0, **scenario):
    """Really play a scenario whose user says what SEALS holds. Needs `transactional_db`."""

    def user(body):
        turn = sum(message["role"] == "assistant" for message in body["messages"])
        return json.dumps({"message": SEALS[turn][0], "done": turn == len(SEALS) - 1})

    written = {"id": "seal", "goal": "Find the housing seal", "reached_when": [{"mentions": "S-120"}]}
    value = in_suite(suite, script.Scenario.model_validate({**written, "sets": ["Classic"], **scenario}))
    number = Target.objects.count()
    simulator = making.target(chat_server(user).url, f"User {number}").snapshot()
    target = making.target(chat_server(assistant).url, f"Assistant {number}")
    run = new_run(suite, Run.Kind.SIMULATION, target, None, simulator=simulator, sample_rate=sample_rate)
    launch(run, [Conversation(source="simulated", script=value.dump(), seed=n) for n in range(count)])
    making.play_waiting(run)
    return list(run.conversations.order_by("id"))


def set_checks(case, *checks):
    """Give the draft's last turn these checks."""
    case.refresh_from_db()
    draft = case.draft_value().dump()
    draft["turns"][-1]["expect"] = list(checks)
    save_draft(case, script.Case.model_validate(draft), None, revision=case.revision)
    case.refresh_from_db()


def judge_target(chat_server, holds, name="Judge"):
    """A judge whose verdict is `holds(reply)`."""

    def answer(body):
        reply = json.loads(said(body)[-1])["last_turn"]["reply"]
        return json.dumps({"evidence": "", "reason": "That is how it reads.", "pass": holds(reply)})

    server = chat_server(answer)
    target = making.target(server.url, name)
    target.use, target.server = Target.Use.MODEL, server
    target.save()
    return target


def make_judge(suite, target):
    SuiteSettings.objects.update_or_create(suite=suite, defaults={"judge": target})


def judged_gate(suite, chat_server, judge, replies, check=None):
    """A played gate with one judged case for each reply; its assistant says what it is told."""
    make_judge(suite, judge)
    for number, reply in enumerate(replies):
        making.case(suite, f"case-{number}", {"user": reply, "expect": [check or {"judge": "It is polite"}]})
    run = making.gate(suite, making.target(chat_server(lambda body: said(body)[-1]).url, "Parrot"))
    making.play_waiting(run)
    return run


def at_once(work, people):
    """What `work(person)` returns for each, in threads with connections of their own."""
    start = threading.Barrier(len(people))

    def run(person):
        start.wait()
        try:
            return work(person)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(people)) as pool:
        return list(pool.map(run, people))


def race():
    """Reviewers empty a queue together, and then promote the same candidates together."""
    suite, people = making.suite(), [making.person("reviewer") for _ in range(4)]

    def work_through(person):
        handed, pk = [], None
        while pk := claims.claim_next(person, QueueFilters(), after=pk):
            handed.append(pk)
            decisions.decide(pk, person, "assistant_right")
        return handed

    def promote_all(person):
        told = []
        for pk in contested:
            try:
                promote(pk, person, 2, "constraint")
            except decisions.AlreadyDecided as late:
                told.append(str(late))
        return told

    queued = [escalation.pk for escalation in escalations(suite, 60)]
    handed = [pk for own in at_once(work_through, people) for pk in own]
    contested = [escalation(suite).pk for _ in range(10)]
    told = [message for own in at_once(promote_all, people) for message in own]
    return {"queued": queued, "handed": sorted(handed), "cases": suite.cases.count(), "told": told}
