"""Conversations that are leased ahead, so that a slot does not stand empty while the database answers."""

import time
from collections import Counter, deque
from collections.abc import Collection, Iterator

from runs.models import Conversation
from runs.worker.loading import Job

_AHEAD = 0.5  # Seconds of work to hold.


class Reserves:
    """A reserve takes over the slot of a conversation of its run whose ending is not stored yet.

    Both changes are then stored together, so other workers never see that slot as free.
    """

    def __init__(self) -> None:
        self._jobs: dict[int, Job] = {}
        self._vacant: Counter[int] = Counter()
        self._ended_at: dict[int, deque[float]] = {}  # By run.

    @property
    def rows(self) -> list[Conversation]:
        return [job.row for job in self._jobs.values()]

    def wanted(self, going: Counter[int]) -> Counter[int]:
        """By run, one for each conversation that is going, but no more than have lately ended.

        Otherwise a worker that a provider holds back would keep what the others could have played.
        """
        wanted, since = going.copy(), time.monotonic() - _AHEAD
        self._ended_at = {run_id: times for run_id, times in self._ended_at.items() if run_id in going}
        for run_id, times in self._ended_at.items():
            while times and times[0] < since:
                times.popleft()
            wanted[run_id] = min(going[run_id], len(times))
        return wanted - Counter(job.run.pk for job in self._jobs.values())

    def __len__(self) -> int:
        return len(self._jobs)

    def add(self, job: Job) -> None:
        self._jobs[job.row.pk] = job

    def drop(self, conversation_id: int) -> None:
        self._jobs.pop(conversation_id, None)

    def vacate(self, run_id: int) -> None:
        self._vacant[run_id] += 1
        self._ended_at.setdefault(run_id, deque()).append(time.monotonic())

    def forget_vacancies(self) -> None:
        """Once their endings are on the way to the database, the slots are anyone's."""
        self._vacant.clear()

    def heirs(self) -> Iterator[Job]:
        """Take out a reserve for each vacant slot."""
        for run_id in list(self._vacant):
            while self._vacant[run_id] and (heir := self._first_of(run_id)):
                self._vacant[run_id] -= 1
                yield self._jobs.pop(heir.row.pk)

    def take_all_but(self, run_ids: Collection[int]) -> list[Conversation]:
        others = [pk for pk, job in self._jobs.items() if job.run.pk not in run_ids]
        return [self._jobs.pop(pk).row for pk in others]

    def _first_of(self, run_id: int) -> Job | None:
        return next((job for job in self._jobs.values() if job.run.pk == run_id), None)
