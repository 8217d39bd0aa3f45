"""A real model as the judge of replies that people labelled: the BEGIN benchmark (Dziri et al. 2022)."""

import csv
import os

import pytest
from django.urls import reverse

from review.models import Label, Opinion
from review.services import opinions
from review.services.judge_agreement import agreement
from runs.engine.judge_trust import JudgeStanding
from runs.models import Target
from tests.needs import shared
from tests.support import making
from tests.support.making import run_jobs
from tests.support.reviewing import escalation

pytestmark = [pytest.mark.model, pytest.mark.timeout(3600)]

ROWS = 40
PROPERTY = "Everything that the reply states is supported by this text: “%s”"


def test_a_small_model_does_poorly_as_a_judge_and_the_page_says_so(
    transactional_db, client, sign_in, model_url
):
    suite, person = making.suite(terms=()), sign_in("reviewer")
    with shared("data/begin-wow/begin_dev_wow.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))[:ROWS]
    for row in rows:
        conversation = escalation(suite, [(row["message"], row["response"])])
        reply = opinions.judged_reply(conversation, 1, PROPERTY % row["knowledge"])
        Label.objects.create(reply=reply, by=person, holds=row["begin_label"] == "Fully attributable")
    model = os.environ.get("CONVLAB_MODEL", "smol")
    judge = making.target(
        model_url, "Judge", concurrency=1, model=model, timeout=300, params={"max_tokens": 200}
    )
    Target.objects.update(use=Target.Use.MODEL)

    client.post(reverse("judge_try"), {"target": judge.pk})
    while Opinion.objects.filter(verdict="").exists():
        run_jobs()

    found = agreement(judge.snapshot().pk)
    print(found, "kappa", found.kappa)
    for opinion in Opinion.objects.order_by("id"):
        print(opinion.verdict, opinion.explanation)
    assert found.answered == ROWS
    assert found.compared
    poor = "is failing" in client.get(reverse("judge", args=[judge.snapshot().pk])).text
    assert poor == (found.standing == JudgeStanding.FAILING)
    assert poor or model != "smol"  # Another model may well be a good judge.
