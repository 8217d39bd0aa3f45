import json

import pytest
from django.urls import reverse

from cases.models import Case
from cases.services import proposals
from cases.services.derived_cases import derived_in
from cases.services.versions import freeze
from runs.models import SuiteSettings, Target
from tests.support import making
from tests.support.chat import said
from tests.support.deriving import PLANS, QUESTIONS, plan_questions, terms
from tests.support.library import edit_draft, fresh

pytestmark = pytest.mark.django_db


def make_suite(*groups, frozen=True):
    suite = making.suite("Plans", terms(*groups))
    for case in plan_questions():
        making.case(suite, case["id"], *case["turns"], frozen=frozen)
    return suite


@pytest.fixture
def suite(sign_in):
    sign_in("author")
    return make_suite(PLANS)


def shown(client, suite):
    return client.get(reverse("proposals", args=[suite.pk])).context


def post(client, suite, route, **data):
    data.setdefault("proposal", shown(client, suite)["state"])
    return client.post(reverse(route, args=[suite.pk]), data, follow=True)


def change_answer(suite, key, answer):
    question = suite.cases.get(key=key)
    turn = question.draft_value().turns[0]
    edit_draft(question, turns=(type(turn)(user=turn.user, expect=[{"mentions": answer}]),))
    return question


def knows_single_questions(body):
    """It answers from the last message alone, and takes everyone else to have Basic."""
    last = said(body)[-1]
    return dict(QUESTIONS.values()).get(last, "3 users for 9 euros.")


def test_an_accepted_proposal_is_a_draft_in_the_authors_words(client, suite):
    before = shown(client, suite)
    words = [turn.user for turn in before["proposal"].turns[:-1]] + ["so <b>how many</b>?"]
    for _twice in range(2):
        page = post(client, suite, "proposal_decide", decision="accept", turn=words, proposal=before["state"])
    [case] = derived_in(suite)
    assert (case.current, case.origin) == (None, Case.Origin.DERIVED)
    assert [turn.user for turn in case.draft_value().turns] == words
    assert case.draft_value().turns[-1].expect == before["proposal"].turns[-1].expect
    assert page.context["left"] == before["left"] - 1


def test_an_emptied_turn_is_refused_and_the_other_words_stay(client, suite):
    words = ["My own opening"] + [""] * (len(shown(client, suite)["proposal"].turns) - 1)
    page = post(client, suite, "proposal_decide", decision="accept", turn=words)
    assert "must say something" in page.text
    assert "My own opening" in page.text
    assert not derived_in(suite)


def test_a_proposal_whose_question_changed_meanwhile_is_not_accepted_unseen(client, suite):
    before = shown(client, suite)
    freeze(change_answer(suite, before["proposal"].derived_from[-1], "99"), None)
    page = post(client, suite, "proposal_decide", decision="accept", proposal=before["state"])
    assert "has changed meanwhile" in page.text
    assert not derived_in(suite)


def test_a_skipped_proposal_stays_away_as_the_suite_changes_until_it_is_asked_for(client, suite):
    skipped = shown(client, suite)["proposal"]
    post(client, suite, "proposal_decide", decision="skip")
    making.case(suite, "sso", {"user": "Does Pro have SSO?", "expect": [{"mentions": "yes"}]})
    assert skipped.id not in [case.id for case in proposals.open_proposals(suite).proposals]
    post(client, suite, "proposals_bring_back")
    assert skipped.id in [case.id for case in proposals.open_proposals(suite).proposals]


def test_freezing_takes_the_accepted_drafts_and_their_questions_but_nothing_unseen(client, sign_in):
    sign_in("author")
    suite = make_suite(PLANS, frozen=False)
    post(client, suite, "proposal_decide", decision="accept")
    [first], seen = derived_in(suite), str(shown(client, suite)["freezing"])
    post(client, suite, "proposal_decide", decision="accept")
    post(client, suite, "proposals_freeze", seen=seen)
    frozen = suite.cases.filter(current__isnull=False).values_list("key", flat=True)
    assert set(frozen) == {first.key, *first.draft["derived_from"]}


def test_suggested_terms_are_added_only_as_a_person_corrected_them(client, sign_in):
    sign_in("author")
    suite = make_suite()
    [group] = shown(client, suite)["groups"].initial
    assert (group["group"], sorted(group["names"].split())) == ("plan", ["Basic", "Pro"])
    form = {"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 1, "form-0-use": "on", "form-0-group": "tier"}
    url = reverse("proposals_terms", args=[suite.pk])
    assert "more than one term" in client.post(url, form | {"form-0-names": "Pro\nPro"}).text
    page = client.post(url, form | {"form-0-names": "Basic\r\nPro\r\n\r\nTeam"}, follow=True)
    assert [(term.group, term.name) for term in suite.term_values()] == [
        ("tier", name) for name in ("Basic", "Pro", "Team")
    ]
    assert page.context["proposal"]


def test_a_case_is_flagged_when_its_question_changes_until_someone_confirms_it(client, suite):
    case = proposals.accept(suite, shown(client, suite)["proposal"], None)
    freeze(case, None)

    def flagged():
        page = client.get(reverse("cases"), {"suite": suite.pk, "state": "question_changed"})
        return [row for row, _strip in page.context["rows"]]

    def state():
        return client.get(reverse("case_questions", args=[case.pk])).context["state"]

    key = case.draft["derived_from"][-1]
    edit_draft(suite.cases.get(key=key), title="A title says nothing new")
    assert flagged() == []
    change_answer(suite, key, "99")
    seen = state()
    change_answer(suite, key, "100")
    client.post(reverse("case_still_fits", args=[case.pk]), {"state": seen})
    assert flagged() == [case]
    client.post(reverse("case_still_fits", args=[case.pk]), {"state": state()})
    assert (flagged(), fresh(case).changed) == ([], False)


@pytest.mark.django_db(transaction=True)
def test_a_proposal_is_tried_as_it_is_typed_and_nothing_is_stored(client, suite, chat_server):
    server = chat_server(lambda body: "<i>No idea.</i>")
    words = [f"{turn.user} Thanks." for turn in shown(client, suite)["proposal"].turns]
    page = post(client, suite, "proposal_try", target=making.target(server.url).pk, turn=words)
    assert said(server.requests[-1]) == words
    assert "&lt;i&gt;No idea." in page.text
    assert "Failed" in page.text
    assert not (derived_in(suite) or suite.runs.exists())


@pytest.mark.django_db(transaction=True)
def test_a_model_sees_no_answer_and_may_add_neither_an_answer_nor_a_term(client, suite, chat_server):
    proposal = shown(client, suite)["proposal"]
    first, second, third, last = (turn.user for turn in proposal.turns)
    answer = next(proposal.turns[-1].expect[0].phrases())
    offered = [f"Hey! {first}", f"{second} On Pro?", third, f"{last} {answer}?"]
    server = chat_server(lambda body: json.dumps({"messages": offered}))
    model = making.target(server.url, "Model")
    Target.objects.filter(pk=model.pk).update(use=Target.Use.MODEL)
    SuiteSettings.objects.update_or_create(suite=suite, defaults={"judge": model})
    page = post(client, suite, "proposal_wording")
    assert page.text.count("data-words") == 1
    assert "Hey! " in page.text
    assert answer not in json.dumps(server.requests)


@pytest.mark.django_db(transaction=True)
def test_the_run_counts_questions_that_are_right_alone_and_wrong_in_conversation(client, suite, chat_server):
    def figure():
        making.play_waiting(run := making.gate(suite, target))
        return client.get(run.get_absolute_url())

    target = making.target(chat_server(knows_single_questions).url)
    assert "answered rightly alone" not in figure().text
    for proposal in proposals.open_proposals(suite).proposals:
        freeze(proposals.accept(suite, proposal, None), None)
    page = figure()
    assert "Of 4 questions answered rightly alone, 2 go wrong in conversation" in page.text
    wrong = {words for words, _conversation in page.context["only_in_conversation"].wrong}
    assert wrong == {QUESTIONS["users-pro"][0], QUESTIONS["price-pro"][0]}

    freeze(change_answer(suite, "price-pro", "30 euros"), None)  # It now fails alone.
    freeze(change_answer(suite, "price-basic", "euros"), None)  # It passes, but is another question.
    assert "Of 2 questions answered rightly alone, 1 goes wrong in conversation" in figure().text
