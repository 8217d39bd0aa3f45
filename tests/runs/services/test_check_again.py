import json

from django.test import Client
from django.urls import reverse

from cases.script import Case
from cases.services.drafts import save_draft
from cases.services.metadata import set_archived
from cases.services.versions import freeze
from convlab.accounts import tokens
from convlab.privacy.purge import purge
from runs.analytics.gate_history import whole_gates
from runs.models import Run, Target, Turn
from runs.services.check_again import check_again
from runs.webhooks import has_turned
from tests.support import making
from tests.support.shop import table, words

ANYTHING = [{"min_words": 1}]


def refreeze(case, *turns):
    case.refresh_from_db()
    value = Case.model_validate({"id": case.key, "turns": turns})
    freeze(save_draft(case, value, None, revision=case.revision), None)


def again(run):
    replay = check_again(run, None)
    making.play_waiting(replay)
    return replay


def verdicts(run):
    return dict(run.cases.values_list("case__key", "verdict"))


def test_a_mended_check_passes_the_stored_replies_and_never_passes_for_a_fresh_run(shop, client, sign_in):
    sign_in("author")
    case, _other = shop.case("a", 1), shop.case("b")
    red = shop.gate("a 1")
    asked = len(shop.server.requests)
    refreeze(case, {"user": "a 1", "expect": [{"mentions_any": ["S-110", "No idea"]}]})
    Target.objects.update(sealed_secrets="sealed under another key")
    for _twice in range(2):
        client.post(reverse("run_check_again", args=[red.pk]))
    replay = red.replays.get()
    making.play_waiting(replay, red)
    assert (red.verdict, replay.verdict, replay.tokens_in) == ("fail", "pass", 0)
    assert len(shop.server.requests) == asked

    page = words(client.get(replay.get_absolute_url()))
    assert "The earlier replies pass these checks" in page
    assert "Ready to ship" not in page
    overview = words(client.get("/"))
    assert "Not ready to ship" in overview
    assert f"Passed {replay} checked the same replies again" in overview
    assert len(table(client.get("/", {"csv": "trend-question"}))) == 2
    assert list(whole_gates()) == [red]
    assert not has_turned(replay)
    assert client.get("/cases/", {"result": "fail"}).context["found"]["all"] == 1
    assert "A replayed run reuses earlier replies" in words(client.get(reverse("compare"), {"b": replay.pk}))
    reports = {
        name: client.get(reverse("run_report", args=[replay.pk, name])).getvalue().decode()
        for name in ("json", "junit", "html")
    }
    assert json.loads(reports["json"])["cases"][0]["conversations"][0]["replayed"] is True
    assert all("This run was replayed: 2 of 2" in reports[name] for name in ("junit", "html"))


def test_the_editor_says_that_its_replies_were_replayed(shop, client, sign_in):
    sign_in("author")
    address = reverse("trial_bar", args=[shop.case("a", 1).pk])
    run = shop.gate()
    assert "Replayed" not in client.get(address).text
    again(run)
    assert "Replayed" in client.get(address).text


def test_what_the_stored_replies_cannot_answer_is_an_error(shop):
    names = ("same", "stricter", "reworded", "longer", "shorter", "tools", "erred", "purged", "gone")
    cases = {name: shop.case(name, 2) for name in names}
    shop.down = {"erred 2"}
    run = shop.gate()

    def turn(name, number=1, **more):
        return {"user": f"{name} {number}", "expect": ANYTHING, **more}

    refreeze(cases["stricter"], turn("stricter"), turn("stricter", 2, expect=[{"mentions": "Classic"}]))
    refreeze(cases["reworded"], turn("reworded"), turn("reworded", 7))
    refreeze(cases["longer"], *(turn("longer", number) for number in (1, 2, 3)))
    refreeze(cases["shorter"], turn("shorter"))
    refreeze(cases["tools"], turn("tools", tool_results={"stock": "0"}), turn("tools", 2))
    purge(run.conversations.get(run_case__case=cases["purged"]), [], making.person("admin"))
    set_archived(cases["gone"], True, None)
    shop.case("new")
    asked = len(shop.server.requests)
    errors = dict.fromkeys(("reworded", "longer", "tools", "erred", "purged", "new"), "error")
    assert verdicts(again(run)) == {"same": "pass", "shorter": "pass", "stricter": "fail", **errors}
    assert len(shop.server.requests) == asked


def test_each_repeat_and_wording_gets_its_own_replies(shop):
    case = making.case(
        shop.suite, "a", {"user": "a", "also_said": ["b", "c"], "expect": [{"mentions": "S-110"}]}
    )
    shop.flaky = {"c"}
    run = shop.gate("b", repeats=2)
    refreeze(case, {"user": "a", "also_said": ["c"], "expect": [{"mentions": "S-110"}]})
    assert verdicts(run) == {"a": "fail"}
    assert verdicts(again(again(run))) == {"a": "flaky"}


def test_a_purge_of_any_copy_reaches_all_of_them(shop):
    shop.case("a", 1)
    run = shop.gate("a 1")
    first, _second = again(run), again(run)
    purge(first.conversations.get(), [], making.person("admin"))
    assert [turn.data["reply"]["text"] for turn in Turn.objects.all()] == ["[purged]"] * 3


def test_the_api_checks_again_a_run_whose_target_was_never_stored(shop):
    shop.case("a", 1)
    run = shop.gate()
    run.assistant.target = None
    run.assistant.save()
    Run.objects.update(target=None, held_until=run.created_at)
    api = Client(headers={"Authorization": f"Bearer {tokens.create(making.person('admin'), 'CI', 'author')}"})
    started = api.post(f"/api/v1/runs/{run.pk}/check-again").json()
    assert api.post(f"/api/v1/runs/{started['id']}/check-again").status_code == 409
    making.play_waiting()
    assert (
        api.get(f"/api/v1/runs/{started['id']}").json().items()
        >= {"verdict": "pass", "replayed": True}.items()
    )
