"""The three ways from an empty suite to its first gate. Each step is ticked by what is in the database."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cases.models import Case, Suite
from cases.script import Kind
from cases.services.derived_cases import derived_in
from cases.services.proposals import open_proposals
from cases.values import Verdict
from convlab.accounts.models import User
from convlab.demo.steps import GuideStep, connect_step, in_suite
from review.models import Promotion
from runs.analytics.gate_history import whole_gates
from runs.models import Conversation, Run, Target
from runs.services.trial_results import judge_of


@dataclass
class FirstGate:
    suite: Suite
    reader: User
    chosen: str = ""  # The key of the way that the reader picked, if any.

    @cached_property
    def way(self) -> "Way | None":
        """The one that was picked, or else the one that the suite's contents point to."""
        if self.chosen in WAYS:
            return WAYS[self.chosen]
        if self.cases.filter(kind=Kind.QUESTION, origin=Case.Origin.IMPORTED).exists():
            return WAYS["questions"]
        if self.real_conversations.exists():
            return WAYS["conversations"]
        return WAYS["talk"] if self.cases.exists() else None

    @cached_property
    def steps(self) -> list[GuideStep]:
        steps = [*self.way.steps(self), *_judge(self), _gate(self)] if self.way else []
        # Whoever has got to a gate by a way of their own is not sent back.
        return [step for step in steps if step.done] if self.gate else steps

    @property
    def next(self) -> GuideStep | None:
        return next((step for step in self.steps if not step.done), None)

    @property
    def done(self) -> int:
        return sum(step.done for step in self.steps)

    @property
    def number(self) -> int:
        """Of the next step."""
        return self.steps.index(self.next) + 1 if self.next else 0

    @cached_property
    def gate(self) -> Run | None:
        """The latest one that came to a verdict."""
        return whole_gates().filter(suite=self.suite).exclude(verdict=Verdict.INCOMPLETE).first()

    @property
    def cases(self) -> QuerySet[Case]:
        return self.suite.cases.filter(archived_at=None)

    @property
    def frozen(self) -> QuerySet[Case]:
        return self.cases.exclude(current=None)

    @property
    def real_conversations(self) -> QuerySet[Conversation]:
        return self.suite.conversations.filter(source=Conversation.Source.IMPORTED)


def _from_questions(state: FirstGate) -> Iterator[GuideStep]:
    suite, may_author = state.suite, state.reader.may_author
    has_questions = state.cases.filter(kind=Kind.QUESTION).exists()
    yield GuideStep(
        "import",
        _("Import your questions"),
        _("A sheet with a column of questions and a column of approved answers is enough."),
        done=has_questions,
        button=_("Import your questions"),
        url=in_suite("import", suite) + "&freeze=on",
        allowed=may_author,
        result_url=in_suite("cases", suite),
        pages=("import",),
    )
    derived, proposals = derived_in(suite), reverse("proposals", args=[suite.pk])
    if derived.exists() or not has_questions or open_proposals(suite).proposals:
        yield GuideStep(
            "derive",
            _("Turn them into conversations"),
            _(
                "convlab proposes conversations that must end in the same answers. "
                "Accept those that a user might really have, up to about twenty, and then freeze them."
            ),
            done=derived.exclude(current=None).exists(),
            button=_("See the proposals"),
            url=proposals,
            allowed=may_author,
            result_url=proposals,
            pages=("proposals", "proposal_decide", "proposals_terms"),
        )
    else:
        yield GuideStep(
            "freeze",
            _("Freeze the questions"),
            _("Gate runs play only frozen cases. Tick them in the list, and choose “Freeze”."),
            done=state.frozen.exists(),
            button=_("Open the cases"),
            url=in_suite("cases", suite),
            allowed=may_author,
            pages=("cases",),
        )
    yield connect_step(state.reader)


def _from_conversations(state: FirstGate) -> Iterator[GuideStep]:
    suite, reader = state.suite, state.reader
    queue = in_suite("review", suite)
    promotion = Promotion.objects.filter(case__in=state.cases).order_by("pk").last()
    yield GuideStep(
        "add",
        _("Add conversations that went wrong"),
        _("Paste one, or choose a chat log. Personal details are masked before anything is stored."),
        done=state.real_conversations.exists(),
        button=_("Add real conversations"),
        url=in_suite("escalations_add", suite),
        allowed=reader.may_run,
        result_url=queue,
        pages=("escalations_add",),
    )
    yield GuideStep(
        "promote",
        _("Mark the turn that went wrong"),
        _("Read a conversation, choose the first wrong reply, and promote it to a case."),
        done=bool(promotion),
        button=_("Open the review queue"),
        url=queue,
        allowed=reader.may_review,
        result_url=queue,
        pages=("review", "candidate", "candidate_decide"),
    )
    yield GuideStep(
        "finish",
        _("Say what a right reply must have"),
        _("Add a check that the wrong reply fails, and freeze the case."),
        done=state.frozen.filter(origin=Case.Origin.ESCALATION).exists(),
        button=_("Finish the case"),
        url=reverse("promotion", args=[promotion.conversation_id]) if promotion else queue,
        allowed=reader.may_run,
        result_url=in_suite("cases", suite),
        pages=("promotion", "promotion_finish"),
    )
    yield connect_step(reader)


def _by_talking(state: FirstGate) -> Iterator[GuideStep]:
    suite, draft = state.suite, state.cases.filter(current=None).order_by("pk").last()
    yield connect_step(state.reader)
    yield GuideStep(
        "talk",
        _("Talk to it, and freeze the case"),
        _("Write as a user would, with a follow-up or two, and mark the words that a reply must have."),
        done=state.frozen.exists(),
        button=_("Finish the case") if draft else _("Start talking"),
        url=draft.get_absolute_url() if draft else in_suite("case_new", suite),
        allowed=state.reader.may_author,
        result_url=in_suite("cases", suite),
        pages=("case_new", "case"),
    )


def _judge(state: FirstGate) -> Iterator[GuideStep]:
    """Only where a check is judged, since a gate would not start without."""
    if not state.frozen.filter(current__needs_judge=True).exists():
        return
    step = GuideStep(
        "judge",
        _("Choose a model as judge"),
        _("Some of your checks are sentences, and a model decides whether a reply agrees with them."),
        done=bool(judge_of(state.suite)),
        button=_("Choose a judge"),
        url=reverse("suite", args=[state.suite.pk]) + "#id_judge",
        allowed=state.reader.may_author,
        pages=("suite",),
    )
    if Target.objects.active().filter(use=Target.Use.MODEL, stand_in=False).exists():
        yield step
    else:
        url, is_admin = reverse("target_new") + "?use=model", state.reader.is_admin
        yield replace(step, button=_("Connect a model"), url=url, allowed=is_admin, pages=("target_new",))


def _gate(state: FirstGate) -> GuideStep:
    step = GuideStep(
        "gate",
        _("Run the gate"),
        _("A gate plays every frozen case against your assistant and shows where a reply went wrong."),
        done=bool(state.gate),
        button=_("Start a run"),
        url=in_suite("run_new", state.suite),
        allowed=state.reader.may_run,
        result_url=state.gate.get_absolute_url() if state.gate else "",
        pages=("run_new",),
    )
    going = state.suite.runs.filter(kind=Run.Kind.GATE, finished_at=None).first()
    if going:
        return replace(step, button=_("Open the run"), url=going.get_absolute_url(), pages=("run",))
    return step


@dataclass(frozen=True)
class Way:
    key: str
    icon: str
    title: str | Promise
    text: str | Promise
    button: str | Promise
    steps: Callable[[FirstGate], Iterator[GuideStep]]


WAYS = {
    way.key: way
    for way in (
        Way(
            "questions",
            "file-spreadsheet",
            gettext_lazy("Bring your questions"),
            gettext_lazy("You have a sheet of questions and answers. convlab turns them into conversations."),
            gettext_lazy("Start with questions"),
            _from_questions,
        ),
        Way(
            "conversations",
            "inbox",
            gettext_lazy("Bring your conversations"),
            gettext_lazy("You have chats that went wrong. Each becomes a case that catches the fault."),
            gettext_lazy("Start with conversations"),
            _from_conversations,
        ),
        Way(
            "talk",
            "messages-square",
            gettext_lazy("Talk to your assistant"),
            gettext_lazy("You have nothing written down. Chat with it, and mark what each reply must have."),
            gettext_lazy("Start by talking"),
            _by_talking,
        ),
    )
}
