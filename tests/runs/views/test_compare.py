from collections import Counter

import pytest
from django.urls import reverse

from cases.services.drafts import save_draft
from cases.services.metadata import set_archived
from cases.services.versions import freeze
from runs.analytics.comparison import RateDifference
from runs.models import SuiteSettings, Target
from tests.support import making
from tests.support.shop import table, words


def test_each_case_lands_in_one_group_and_only_equal_versions_count(shop, client, sign_in):
    sign_in()
    cases = {
        id: shop.case(id) for id in ("broken", "fixed", "failing", "passing", "changed", "gone", "untested")
    }
    a = shop.gate("fixed 2", "failing 1")
    edited = cases["changed"]
    save_draft(
        edited, edited.draft_value().model_copy(update={"goal": "Another"}), None, revision=edited.revision
    )
    freeze(edited, None)
    set_archived(cases["gone"], True, None)
    shop.case("new")
    shop.down = {"untested 1"}
    b = shop.gate("broken 3", "failing 1", "changed 1")

    query = {"a": a.pk, "b": b.pk}
    rows = table(client.get(reverse("compare"), query | {"csv": "cases"}))[1:]
    assert {row[0]: row[3] for row in rows} == {id: id for id in (*cases, "new")}
    page = words(client.get(reverse("compare"), query))
    assert page.count("50% 2 of 4 likely between 15% and 85%") == 2
    assert "As many cases broke as were fixed." in page
    side_by_side = client.get(reverse("compare_case", args=[a.pk, b.pk, edited.pk]))
    assert "different versions of this case" in words(side_by_side)
    alone = client.get(reverse("compare_case", args=[a.pk, b.pk, cases["gone"].pk]))
    assert alone.url == a.conversations.get(run_case__case=cases["gone"]).get_absolute_url()


@pytest.mark.parametrize(
    ("fixed", "broken", "direction", "said"),
    [
        (3, 0, "unsure", "could be chance: luck gives such a difference in 25 of 100"),
        (2, 1, "unsure", "too small to tell"),
        (5, 0, "unsure", "could be chance"),
        (6, 0, "better", "Unlikely to be chance"),
        (1, 12, "worse", "less than once in 100"),
        (0, 0, "level", "Every case did the same"),
    ],
)
def test_the_paired_test_is_put_in_plain_words(fixed, broken, direction, said):
    difference = RateDifference("conversation", Counter(fixed=fixed, broken=broken, passing=20))
    assert difference.direction == direction
    assert said in difference.sentence


def test_a_case_that_was_changed_is_not_said_to_have_done_the_same():
    sentence = RateDifference("conversation", Counter(passing=20, changed=1)).sentence
    assert sentence.startswith("The cases that can be compared did the same")


def test_transcripts_stand_side_by_side_from_where_they_part(shop, client, sign_in):
    sign_in()
    case = shop.case("a", 4)
    page = client.get(reverse("compare_case", args=[shop.gate().pk, shop.gate("a 3").pk, case.pk]))
    assert "part at turn 3" in words(page)
    assert ['id="before-2"' in page.text, 'id="before-3"' in page.text] == [False, True]


def test_a_run_is_compared_with_the_baseline_else_with_the_gate_before(shop, client, sign_in):
    sign_in()
    assert "Comparing takes two runs" in words(client.get(reverse("compare")))
    shop.case("q", 1)
    first, second, third = shop.gate(), shop.gate(), shop.gate()
    assert client.get(reverse("compare")).context["a"] == second
    oldest = client.get(reverse("compare"), {"b": first.pk}).context
    assert (oldest["a"], oldest["b"]) == (first, second)
    SuiteSettings.objects.create(suite=shop.suite, baseline=first)
    assert client.get(reverse("compare"), {"b": third.pk}).context["a"] == first
    ticked = client.get(reverse("compare"), {"run": [third.pk, second.pk, "x"]}).context
    assert (ticked["a"], ticked["b"]) == (second, third)


def test_a_partial_run_is_compared_with_one_that_played_its_cases(shop, client, sign_in):
    sign_in()
    shop.case("old")
    shop.gate()
    shop.case("new")
    before, _other, after = (shop.gate(only={id}) for id in ("new", "old", "new"))
    assert client.get(reverse("compare"), {"b": after.pk}).context["a"] == before


def test_the_words_that_differ_in_the_settings_are_marked(shop, client, sign_in):
    sign_in()
    shop.case("q", 1)
    a, b = (
        shop.gate(target=making.target(shop.server.url, word, system_prompt=f"Be {word} today."))
        for word in ("brief", "kind")
    )
    query = {"a": a.pk, "b": b.pk}
    assert "Be <ins>kind</ins> today." in client.get(reverse("compare"), query).text
    assert table(client.get(reverse("compare"), query | {"csv": "settings"}))[1:] == [
        ["System prompt", "Be brief today.", "Be kind today."]
    ]


def test_settings_are_compared_in_the_words_of_their_form(shop, client, sign_in):
    sign_in()
    shop.case("q", 1)
    runs = []
    oauth = {"token_url": shop.server.url, "client_id": "convlab"}
    for name, more in (
        ("A", {"oauth": oauth}),
        ("B", {"memory": "cookie", "body": '{"text": "{{message}}"}'}),
    ):
        settings = {"protocol": "http", "url": shop.server.url, "reply_path": "answer", **more}
        runs.append(making.gate(shop.suite, Target.objects.create(name=name, settings=settings)))
    rows = table(client.get(reverse("compare"), {"a": runs[0].pk, "b": runs[1].pk, "csv": "settings"}))
    assert [
        "How it knows the earlier turns",
        "Every request carries the whole history",
        "By a cookie",
    ] in rows
    assert ["OAuth", f"Client id: convlab\nToken address: {shop.server.url}", ""] in rows


def test_of_three_ticked_runs_none_is_dropped_in_silence(shop, client, sign_in):
    sign_in()
    shop.case("q", 1)
    a, b, c = (shop.gate().pk for _ in range(3))
    page = words(client.get(reverse("compare"), {"run": [c, a, b]}))
    assert (
        f"3 runs. This page compares the first with the last. Step by step: #{a} → #{b} #{b} → #{c}" in page
    )
