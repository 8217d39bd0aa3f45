import json
from datetime import timedelta

from django.template.loader import render_to_string

from cases.formats.errors import FormatError
from convlab.jobs.task import task
from review.services import ask_judge, duplicates, reminders, sent_logs
from runs.news.reminders import LOOK_EVERY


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


@task("review.remind_of_candidates", every=LOOK_EVERY)
def remind_of_candidates() -> None:
    reminders.remind_of_candidates()


@task("review.screen_upload")
def screen_upload(suite_id: int, millionths: int, mask: int) -> str:
    try:
        context: dict[str, object] = {"report": sent_logs.screen(suite_id, millionths, mask)}
    except FormatError as error:
        context = {"refusal": str(error)}
    return render_to_string("review/screened.html", context | {"suite_id": suite_id})


@task("review.screen_posted")
def screen_posted(suite_id: int, millionths: int, mask: int) -> str:
    try:
        return json.dumps({"state": "done", **sent_logs.screen(suite_id, millionths, mask).data()})
    except FormatError as error:
        return json.dumps({"state": "failed", "detail": str(error)})
