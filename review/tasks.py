from datetime import timedelta

from convlab.jobs.task import task
from review.services import ask_judge, duplicates


@task("review.ask_judge", on_give_up=ask_judge.give_up)
def ask(*opinion_ids: int) -> None:
    ask_judge.ask(opinion_ids)


@task("review.ask_judge_urgently", on_give_up=ask_judge.give_up)
def ask_urgently(*opinion_ids: int) -> None:
    """Someone is waiting to freeze a case, and must not queue behind the trial of a judge."""
    ask_judge.ask(opinion_ids)


@task("review.group_duplicates", every=timedelta(seconds=1))
def group_duplicates() -> None:
    duplicates.group_new()
