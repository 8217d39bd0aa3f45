"""The guide's steps. Each is ticked by what is in the database, not by a click."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from cases.models import Suite
from cases.values import Verdict
from convlab.accounts.models import User
from convlab.demo.tour import Tour
from runs.models import Target


@dataclass(frozen=True, slots=True)
class GuideStep:
    key: str
    title: str
    text: str
    done: bool
    button: str
    url: str
    allowed: bool = True  # Whether the reader's roles let them take it.
    posts: bool = False
    result_url: str = ""  # Where to see what came of it.
    any_time: bool = False  # It needs none of the steps before it.
    pages: tuple[str, ...] = ()  # The routes on which it is taken.


def demo_steps(tour: Tour, reader: User) -> Iterator[GuideStep]:
    yield from _gating(tour, reader)
    yield from _exploring(tour, reader)
    yield from _deriving(tour, reader)
    yield connect_step(reader)


def _gating(tour: Tour, reader: User) -> Iterator[GuideStep]:
    yield GuideStep(
        "run",
        _("Run both versions"),
        _(
            "The sample assistant comes in two versions. “Before” remembers only its last few messages and "
            "guesses at “the other one”. “After” says which pump and which part it means. Play the same "
            "cases against both."
        ),
        done=bool(tour.gates),
        button=_("Run both versions"),
        url=reverse("guide_run", args=[tour.demo.pk]),
        allowed=reader.may_run,
        posts=True,
        result_url=in_suite("runs", tour.demo.suite),
    )
    yield GuideStep(
        "compare",
        _("See conversations rise while single questions stay level"),
        "",
        done=bool(tour.gates),
        button="",
        url="",
        result_url=tour.comparison_url,
    )


def _exploring(tour: Tour, reader: User) -> Iterator[GuideStep]:
    queue = in_suite("review", tour.demo.suite)
    yield GuideStep(
        "explore",
        _("Explore with a simulated user"),
        _(
            "Scripts cover only the paths that someone wrote. Let the sample user talk to “before” with "
            "nothing but a goal and a persona. What the checks cannot confirm goes to the review queue."
        ),
        done=bool(tour.simulation),
        button=_("Let the sample user explore"),
        url=reverse("guide_explore", args=[tour.demo.pk]),
        allowed=reader.may_run,
        posts=True,
        result_url=reverse("campaign", args=[tour.simulation.campaign_id])
        if tour.simulation and tour.simulation.campaign_id
        else "",
    )
    yield GuideStep(
        "review",
        _("Review what it found"),
        _(
            "The simulated user only proposes; you decide. Read one of its conversations and mark the turn "
            "that went wrong."
        ),
        done=tour.reviewed,
        button=_("Open the review queue"),
        url=queue,
        allowed=reader.may_review,
        result_url=queue,
    )
    yield GuideStep(
        "promote",
        _("Promote a failure to a case"),
        _("Say what a right reply must hold, and promote the conversation. It becomes a frozen case."),
        done=bool(tour.promoted),
        button=_("Finish the case") if tour.unfinished else _("Open the review queue"),
        url=reverse("promotion", args=[tour.unfinished.conversation_id]) if tour.unfinished else queue,
        allowed=reader.may_review,
        result_url=tour.promoted.get_absolute_url() if tour.promoted else "",
    )
    yield GuideStep(
        "prove",
        _("Watch the gate catch it"),
        _("Your new case is now part of the gate. It should fail on “before” and pass on “after”."),
        done=tour.promoted_verdicts == [Verdict.FAIL, Verdict.PASS],
        button=_("Run both versions again"),
        url=reverse("guide_run", args=[tour.demo.pk]),
        allowed=reader.may_run,
        posts=True,
        result_url=tour.gates[0].get_absolute_url() if tour.gates else "",
    )


def _deriving(tour: Tour, reader: User) -> Iterator[GuideStep]:
    proposals = reverse("proposals", args=[tour.demo.suite_id])
    yield GuideStep(
        "derive",
        _("Turn single questions into conversations"),
        _(
            "Most teams have only single questions. convlab proposes conversations that must end in the same "
            "answers. Accept twenty with the key A, then freeze them with F."
        ),
        done=tour.has_derived,
        button=_("See the proposals"),
        url=proposals,
        allowed=reader.may_author,
        result_url=proposals,
        any_time=True,
    )
    yield GuideStep(
        "derived_run",
        _("See what goes wrong only in conversation"),
        _("The next run asks each of those questions twice: alone, and later in a conversation."),
        done=bool(tour.only_in_conversation),
        button=_("Run both versions again"),
        url=reverse("guide_run", args=[tour.demo.pk]),
        allowed=reader.may_run,
        posts=True,
        result_url=tour.gates[0].get_absolute_url() if tour.gates else "",
    )


def connect_step(reader: User) -> GuideStep:
    return GuideStep(
        "connect",
        _("Connect your own assistant"),
        _("Give convlab the address of your assistant and test the connection."),
        done=Target.assistants().filter(stand_in=False).exists(),
        button=_("Connect an assistant"),
        url=reverse("target_new"),
        allowed=reader.is_admin,
        result_url=reverse("targets"),
        any_time=True,
        pages=("target_new",),
    )


def in_suite(route: str, suite: Suite) -> str:
    return f"{reverse(route)}?suite={suite.pk}"
