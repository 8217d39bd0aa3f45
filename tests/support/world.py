"""An installation with one of everything, made the way people make it. It needs `transactional_db`."""

import json
from types import SimpleNamespace

from aiohttp import web
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from cases import script
from cases.models import Comment, Persona, Scenario
from cases.services.drafts import save_draft
from cases.services.metadata import set_tags
from convlab.accounts import tokens
from convlab.accounts.models import Token
from convlab.demo.install import install
from review.models import Note
from review.services import duplicates, labels, replays
from review.services.promotion import freeze_promoted, hand_over, promote
from runs.models import Demo, Target, Webhook
from runs.services.campaigns import CampaignPlan, start_campaign
from runs.services.diagnoses import offered_drafts, plans
from runs.services.diagnoses import start_diagnosis as diagnoses
from runs.services.targets import save_target
from runs.targets.base import Secrets
from tests.support import making, reviewing
from tests.support.chat import completion, said

KEY, HEADER, HOOK = "sk-planted-Zq7hW2pLm9Xc4Vb8", "planted-header-Jd83kWq0", "planted-hook-Vb71nQe5"


def signed_in(person):
    client = Client()
    client.force_login(person, backend="django.contrib.auth.backends.ModelBackend")
    return client


def build(chat_server, words="Dana Example", name="plain"):
    """`words` are said in a real conversation, and get everywhere else only by being copied from it.

    `name` is in whatever the team names or writes. Every server repeats the secrets that it is sent.
    """
    world = SimpleNamespace(admin=making.person("admin"), person=making.person("author"))
    world.person.name = f"Kim {name}"
    world.person.save()
    terms = [*making.TERMS, {"name": f"Term {name}", "group": f"group {name}"}]
    world.suite = making.suite(f"Suite {name}", terms)
    world.term = world.suite.terms.last()
    _connect(world, chat_server, name)
    _notify(world, chat_server, name)
    _review(world, words)
    _gate(world, name)
    _explore(world, name)
    world.schedule = making.schedule(world.suite, world.target, cost_cap=1)  # With no prices, it cannot run.
    world.secret = tokens.create(world.admin, f"Token {name}", "viewer")
    world.token = Token.objects.get()
    install(world.target.settings["url"], "en")
    world.demo = Demo.objects.get()
    return world


def _connect(world, chat_server, name):
    def assistant(body, secrets):
        call = {"id": "c", "function": {"name": "find", "arguments": json.dumps({"for": said(body)[-1]})}}
        calls = {"tool_calls": [call]} if body["messages"][-1]["role"] == "user" else {}
        text = f"It is S-520.\n\n{said(body)[-1]}\n\n{secrets}"
        return completion(text, reasoning_content=said(body)[0], **calls)

    def broken(body, secrets):
        return web.json_response({"error": {"message": f"{said(body)[-1]} {secrets}"}}, status=401)

    def judge(body, secrets):
        turn = json.loads(said(body)[-1])["last_turn"]
        return json.dumps({"evidence": "", "reason": f"{turn['reply']} {secrets}", "pass": False})

    def user(body, secrets):
        done = any(message["role"] == "assistant" for message in body["messages"])
        return json.dumps({"message": "Thanks." if done else f"Which seal, {name}?", "done": done})

    def target(answer, use):
        def echoing(body):
            return answer(body, f"{server.headers[-1]['Authorization']} {server.headers[-1]['X-Team']}")

        server = chat_server(echoing)
        settings = {"protocol": "openai", "url": server.url, "model": "test", "retries": 0}
        made = Target(name=f"{answer.__name__} {name}", use=use, settings=settings)
        made.set_secrets(Secrets(key=KEY, headers={"X-Team": HEADER}))
        save_target(made, world.admin)
        made.server = server
        return made

    world.target, world.broken = target(assistant, "assistant"), target(broken, "assistant")
    world.judge_target, world.simulator = target(judge, "model"), target(user, "model")
    reviewing.make_judge(world.suite, world.judge_target)
    world.judge = world.judge_target.snapshot()


def _notify(world, chat_server, name):
    def refuse(body):
        return web.Response(status=403, text=f"No hook at {address}")

    world.receiver = chat_server(refuse)
    address = f"{world.receiver.url}/{HOOK}?token={HOOK}"
    page = signed_in(world.admin).post(reverse("webhooks"), {"name": f"Hook {name}", "address": address})
    world.webhook, world.signing_secret = Webhook.objects.get(), page.context["secret"]


def _review(world, words):
    call = {"id": "c", "type": "function", "function": {"name": words, "arguments": json.dumps({"q": words})}}
    messages = [
        {"role": "system", "content": f"You talk to {words}"},
        {"role": "user", "content": f"{words} here, with the older variant."},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": f"Found {words}"},
        {"role": "assistant", "content": f"Hello {words}"},
        {"role": "user", "content": f"Which housing seal fits, for {words}?"},
        {"role": "assistant", "content": f"<think>{words}</think>It is S-520, {words}"},
    ]
    file = SimpleUploadedFile("chats.jsonl", json.dumps({"id": "ticket-1", "messages": messages}).encode())
    form = {"suite": world.suite.pk, "files": [file], "confirm": "1"}
    signed_in(world.admin).post(reverse("escalations_add"), form)
    real = world.real = world.suite.conversations.get()
    duplicates.group_new()
    Note.objects.create(conversation=real, author=world.person, text=f"Call {words} back")

    promotion = promote(real.pk, world.admin, 2, "knowledge")
    case = promotion.case
    checks = [{"mentions": "S-120"}, {"avoids": words}, {"judge": f"It helps {words}"}]
    checks += [{"not": {"calls": {"name": "find", "with": {words: words}}}}]
    draft = case.draft_value().dump()
    draft["turns"][-1] |= {"expect": checks, "stands_alone": True}
    case = promotion.case = save_draft(case, script.Case.model_validate(draft), None, revision=case.revision)
    hand_over(promotion, world.person, world.admin, f"About {words}")
    replays.start_replay(promotion, world.target, world.admin)
    diagnoses.start(plans.for_draft(case, real, "why"), world.admin, 200, world.target)
    making.play_waiting()
    signed_in(world.admin).post(reverse("promotion_prove", args=[real.pk]), {"target": world.target.pk})
    making.run_jobs()
    freeze_promoted(promotion, world.admin, known_failure=f"See {words}", revision=case.revision)
    world.promoted = case


def _gate(world, name):
    turns = [
        {"user": f"I have the older variant, {name}", "sets": ["Classic"], "allows": ["Nova"]},
        {"user": "I have a question.", "allows": ["Nova"]},
        {"user": f"Which seal, {name}?", "stands_alone": True, "expect": [{"mentions": ["S-120", name]}]},
    ]
    turns[-1]["expect"] += [{"about": f"Term {name}"}, {"judge": f"It is {name}"}]
    world.case = making.case(world.suite, f"id {name}", *turns, title=f"Title {name}", goal=f"Goal {name}")
    set_tags(world.case, [f"tag {name}"])
    world.comment = Comment.objects.create(case=world.case, author=world.person, text=f"Comment {name}")
    world.outage = making.gate(world.suite, world.broken)
    world.run = making.gate(world.suite, world.target, label=f"Label {name}")
    making.play_waiting(world.outage, world.run)
    world.trial = diagnoses.diagnose_run(world.run, world.admin, 200)
    making.play_waiting(world.trial)
    world.diagnosis = world.trial.diagnoses.get(case=world.case)
    world.conversation = world.run.conversations.get(run_case__case=world.case)
    world.gated = world.run.conversations.get(run_case__case=world.promoted)
    for conversation in (world.conversation, world.gated):
        labels.label(labels.rulings(conversation)[0], world.admin, True)
    world.derived = offered_drafts.save_offer(world.trial.diagnoses.get(case=world.promoted), world.admin)


def _explore(world, name):
    written = script.Scenario(id="seal", goal=f"Goal {name}", reached_when=[{"mentions": ["S-120", name]}])
    world.scenario = Scenario.objects.create(suite=world.suite, key="seal", written=written.dump())
    world.persona = Persona.objects.create(suite=world.suite, name=f"Fitter {name}", description=name)
    plan = CampaignPlan(
        world.suite, [world.scenario], [world.target], [world.simulator], [world.persona], label=name
    )
    world.campaign = start_campaign(plan, world.admin)
    making.play_waiting()
    world.simulated = world.suite.conversations.get(source="simulated")
