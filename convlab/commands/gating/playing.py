"""Playing every conversation of some cases into a report, and then diagnosing those that failed."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from cases.script import Case
from cases.transcript import Usage
from cases.values import Verdict
from convlab.commands.gating.errors import say
from convlab.commands.gating.progress import Show, progress
from runs.engine.caps import FAILED_FAST
from runs.engine.checking import Judge
from runs.engine.diagnosis.subject import subject_of
from runs.engine.forecast import Calls, Forecast, calls_of_diagnosis
from runs.engine.played import Ended, Played, PlayedTurn
from runs.engine.replay import Recording, unanswered
from runs.engine.scripted import went_unsaid, wordings
from runs.engine.unstored import UnstoredRun
from runs.engine.verdicts import never_matched
from runs.reports.baseline import Baseline
from runs.reports.build import allowance_for, case_report, conversation_report, diagnosis_of
from runs.reports.costs import expected_cost
from runs.reports.recordings import Recordings
from runs.reports.report import Report
from runs.reports.values import ConversationReport
from runs.targets.base import Settings


class _Job(NamedTuple):
    position: int
    wording: int
    repeat: int


class PlayPlan(NamedTuple):
    earlier: Recordings | None
    baseline: Baseline | None
    first: Collection[str]  # The ids of the cases to begin with.
    fail_fast: bool
    diagnose: bool
    forecast: Callable[[Calls], Forecast]  # For a diagnosis.


class Playing:
    def __init__(
        self,
        cases: Sequence[Case],
        run: UnstoredRun,
        judges: Mapping[str, Judge],
        report: Report,
        target: Settings,
        plan: PlayPlan,
    ) -> None:
        self._cases, self._run, self._judges, self._report = cases, run, judges, report
        self._target, self._plan = target, plan
        self._wordings = [len(wordings(case)) for case in cases]
        self._repeats = report.about.repeats
        self._total = sum(self._wordings) * self._repeats
        self._done = self._not_passed = 0
        self._unfinished: dict[int, list[ConversationReport]] = defaultdict(list)
        self._subjects: dict[_Job, Case] = {}
        self._unmatched: set[tuple[str, ...]] = set()

    async def play_all(self) -> None:
        jobs = self._jobs()
        with progress("Playing") as show:
            show(0, 0, self._total)
            await asyncio.gather(*(self._work(jobs, show) for _ in range(self._run.concurrency)))
        self._report.amend(unmatched_paths=tuple(never_matched(self._unmatched)))

    async def diagnose(self, cap: int | None) -> None:
        """Comes after the gate, so that what it spends cannot change the verdict."""
        if not self._subjects or self._run.stopped:
            return
        from runs.engine.diagnosis import driver, rounds, why

        cap = cap or rounds.DEFAULT_CAP
        studies = [why.Why(subject) for subject in self._subjects.values()]
        most = min(driver.greatest_cost(studies), cap)
        forecast = self._plan.forecast(calls_of_diagnosis(list(self._subjects.values()), most))
        say(f"Diagnosing with at most {most} calls. {expected_cost(forecast)}")
        done, spent = 0, Usage()
        with progress("Diagnosing") as show:

            async def experiment(case: Case, history: Sequence[PlayedTurn] = ()) -> Played:
                nonlocal done, spent
                played = await self._run.play(case, 0, self._judges.get(case.id), history=history)
                done, spent = done + 1, sum((turn.spent for turn in played.turns), spent)
                show(done, 0, 0)
                return played

            resume = experiment if self._target.stateless else None
            findings = await driver.conduct(studies, experiment, resume=resume, cap=cap)
        for job, finding in zip(self._subjects, findings, strict=True):
            self._report.diagnose(job.position, job.wording, job.repeat, diagnosis_of(finding))
        self._report.amend(diagnosis_usage=spent)

    def _jobs(self) -> Iterator[_Job]:
        positions = list(range(len(self._cases)))
        if self._run.concurrency > 1:
            # A long conversation that starts last would keep the run waiting with its other slots idle.
            positions.sort(key=lambda position: -len(self._cases[position].turns))
        positions.sort(key=lambda position: self._cases[position].id not in self._plan.first)
        for position in positions:
            for wording, repeat in product(range(self._wordings[position]), range(1, self._repeats + 1)):
                yield _Job(position, wording, repeat)

    async def _work(self, jobs: Iterator[_Job], show: Show) -> None:
        for job in jobs:
            case = self._cases[job.position]
            earlier = self._plan.earlier
            recording = earlier.find(case, job.wording, job.repeat) if earlier else None
            if recording and (misfit := recording.misfit(case, job.wording)):
                recording = None
                played = await self._play(case, job.wording) if self._run.has_target else unanswered(misfit)
            else:
                played = await self._play(case, job.wording, recording)
            self._record(job, played, replayed=bool(recording))
            show(self._done, self._not_passed, self._total)

    async def _play(self, case: Case, wording: int, recording: Recording | None = None) -> Played:
        return await self._run.play(case, wording, self._judges.get(case.id), recording)

    def _record(self, job: _Job, played: Played, *, replayed: bool) -> None:
        case = self._cases[job.position]
        unsaid = went_unsaid(case, job.wording, played)
        conversation = conversation_report(played, job.wording, job.repeat, unsaid=unsaid, replayed=replayed)
        self._unmatched.update(turn.reply.unmatched_paths for turn in played.turns if turn.reply)
        self._done += 1
        self._not_passed += conversation.verdict != Verdict.PASS
        if played.ending.ended == Ended.STOPPED and not self._report.about.stopped:
            self._report.amend(stopped=str(played.ending.reason))
        if self._plan.diagnose and conversation.first_failed_turn:
            self._subjects[job] = subject_of(case, job.wording, played)
        self._unfinished[job.position].append(conversation)
        if len(self._unfinished[job.position]) == self._wordings[job.position] * self._repeats:
            allowance = allowance_for(case, self._report.about, self._plan.baseline)
            settled = case_report(case, self._unfinished.pop(job.position), self._target, allowance)
            self._report.add(settled, job.position)
            if self._plan.fail_fast and settled.standing.blocks:
                self._run.stop(FAILED_FAST())
