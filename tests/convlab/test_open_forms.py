"""Two people have one form open, and the second saves after the first."""

import pytest
from django.urls import reverse

from cases.models import Persona, Scenario
from runs.targets.base import Secrets
from tests.support import making
from tests.support.open_form import OpenForm
from tests.support.world import signed_in

URL = "http://127.0.0.1:9/v1"


@pytest.fixture
def opened(db):
    suite, target = making.suite(), making.target(URL, price_in=0.5)
    target.set_secrets(Secrets(key="first"))
    target.save()
    written = {"id": "seal", "goal": "A seal", "reached_when": [{"mentions": "S-110"}]}
    rows = {
        "suite": [suite],
        "term": [suite, suite.terms.first()],
        "target": [target],
        "scenario": [Scenario.objects.create(suite=suite, key="seal", written=written)],
        "persona": [Persona.objects.create(suite=suite, name="Fitter", description="Short")],
        "person": [making.person("author")],
        "privacy": [],
    }

    def open_form(route, language="en"):
        client = signed_in(making.person("admin"))
        client.defaults["HTTP_ACCEPT_LANGUAGE"] = language
        return OpenForm(client, reverse(route, args=[row.pk for row in rows[route]]))

    open_form.target = target
    return open_form


# A route, a field, three values for it, and a change to another field.
FORMS = [
    ("suite", "description", ["One", "Two", "Three"], {"language": ["de"]}),
    ("term", "name", ["Old", "Older", "Oldest"], {"also": ["legacy"]}),
    ("target", "model", ["small", "large", "huge"], {"concurrency": ["3"]}),
    ("scenario", "goal", ["One", "Two", "Three"], {"sets": ["Nova", ""], "habits": ["terse"]}),
    ("persona", "description", ["One", "Two", "Three"], {"habits": ["terse"]}),
    ("person", "name", ["Kim", "Kai", "Kit"], {"roles": ["reviewer"]}),
    ("privacy", "real_days", ["30", "60", "90"], {"played_days": ["7"]}),
]


@pytest.mark.parametrize(("route", "field", "values", "other"), FORMS)
def test_what_does_not_touch_is_merged(opened, route, field, values, other):
    mine, theirs = opened(route, "de"), opened(route)
    assert theirs.send(**other).saved
    assert mine.send(**{field: values[0]}).saved
    assert opened(route).fields.items() >= {**other, field: values[:1]}.items()


@pytest.mark.parametrize("side", ["mine", "theirs"])
@pytest.mark.parametrize(("route", "field", "values", "other"), FORMS)
def test_a_clash_is_shown_until_a_side_is_chosen(opened, route, field, values, other, side):
    mine = opened(route)
    opened(route).send(**{field: values[0]})
    assert list(mine.send(**{field: values[1]}, **other).send().clashes) == [f"keep-{field}"]
    assert f">{values[0]}</span>" in mine.html
    opened(route).send(**{field: values[2]})
    assert not mine.choose("mine").saved, "The newest value was never shown."
    assert opened(route).fields[field] == values[2:]
    assert mine.choose(side).saved
    assert opened(route).fields.items() >= {**other, field: [values[1 if side == "mine" else 2]]}.items()


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [("a b m", "a b t", "a b m t"), ("b", "a b t", "b t"), ("b", "a", ""), ("m b", "t b", None)],
)
def test_lists_are_merged_item_by_item(opened, mine, theirs, merged):
    def lines(words):
        return "\r\n".join(words.split())

    opened("suite").send(small_talk=lines("a b"))
    form = opened("suite")
    opened("suite").send(small_talk=lines(theirs))
    assert form.send(small_talk=lines(mine)).saved == (merged is not None)
    assert opened("suite").fields["small_talk"] == [lines(theirs if merged is None else merged)]


def test_a_role_that_was_taken_away_does_not_come_back(opened):
    mine = opened("person")
    opened("person").send(roles=[])
    mine.send(roles=["author", "reviewer"])
    assert opened("person").fields["roles"] == ["reviewer"]


def test_a_scenarios_checks_are_merged_while_they_are_edited(opened):
    mine = opened("scenario")
    opened("scenario").send(**{"check-kind": "avoids", "check-phrases": "Nova"})
    assert mine.send(remove_check="0").send().saved
    assert Scenario.objects.get().written["reached_when"] == [{"avoids": "Nova"}]


@pytest.mark.parametrize(
    ("theirs", "saved"),
    [({"concurrency": "3"}, True), ({"key": "second"}, False), ({"url": f"{URL}/b", "key": "first"}, False)],
)
def test_a_key_replaces_no_newer_one_and_goes_to_no_unseen_address(opened, theirs, saved):
    mine = opened("target")
    assert opened("target").send(**theirs).saved
    assert mine.send(key="sk-mine").saved == saved
    assert "sk-mine" not in mine.html
    opened.target.refresh_from_db()
    assert opened.target.secrets().key == ("sk-mine" if saved else theirs["key"])
