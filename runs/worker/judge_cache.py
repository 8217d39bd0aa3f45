"""The judge's verdicts, kept in the database."""

from django.db import transaction

from cases.checks.base import Outcome
from runs.models import JudgeVerdict
from runs.worker.database import Database


class StoredVerdicts:
    """A `JudgeMemory` that notes which conversation each verdict was used for."""

    def __init__(self, database: Database, conversation_id: int) -> None:
        self._database = database
        self._conversation_id = conversation_id

    async def get(self, key: str) -> Outcome | None:
        return await self._database(self._get, key)

    async def put(self, key: str, outcome: Outcome) -> None:
        await self._database(self._put, key, outcome)

    def _get(self, key: str) -> Outcome | None:
        stored = JudgeVerdict.objects.filter(key=key).first()
        if stored is None:
            return None
        stored.conversations.add(self._conversation_id)
        return Outcome.model_validate(stored.outcome)

    @transaction.atomic
    def _put(self, key: str, outcome: Outcome) -> None:
        stored, _ = JudgeVerdict.objects.get_or_create(key=key, defaults={"outcome": outcome.dump()})
        stored.conversations.add(self._conversation_id)
