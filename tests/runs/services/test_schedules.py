from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, time, timedelta
from threading import Barrier

import pytest
from django.db import IntegrityError, connection, transaction
from django.urls import reverse
from django.utils import timezone

from convlab.accounts.models import AuditEvent
from runs.models import Run, Schedule
from runs.services import schedules
from runs.services.finish_run import cancel_run
from runs.services.schedules import start_due
from runs.worker.worker import Worker
from tests.support import making, simulator
from tests.support.open_form import OpenForm
from tests.support.services import wait_for

URL = "http://127.0.0.1:9/v1"
at = datetime.fromisoformat


def overdue(url=URL, name="Shop", **fields):
    """A nightly gate that has missed a week."""
    suite = making.suite(name)
    making.case(suite, "hello", {"user": "Hello", "expect": [{"mentions": "Hi"}]})
    since = timezone.now() - timedelta(days=7)
    return making.schedule(suite, making.target(url, name), settled_until=since, **fields)


@pytest.mark.parametrize(
    ("zone", "clock", "weekday", "since", "starts"),
    [
        # 02:30 does not exist on the 29th, and exists twice on the 25th.
        ("Europe/Berlin", "02:30", None, "2026-03-27T12:00Z", "03-28T01:30 03-29T01:30 03-30T00:30"),
        ("Europe/Berlin", "02:30", None, "2026-10-23T12:00Z", "10-24T00:30 10-25T00:30 10-26T01:30"),
        ("America/Nuuk", "23:30", None, "2026-03-27T12:00Z", "03-28T01:30 03-29T01:30 03-30T00:30"),
        ("Pacific/Auckland", "06:00", 0, "2026-03-28T00:00Z", "03-29T17:00 04-05T18:00 04-12T18:00"),
    ],
)
def test_it_starts_once_a_day_by_the_teams_clock(settings, zone, clock, weekday, since, starts):
    settings.TIME_ZONE = zone
    schedule = Schedule(time=time.fromisoformat(clock), weekday=weekday, settled_until=at(since))
    expected, now, found = [at(f"2026-{start}Z") for start in starts.split()], at(since), []
    while (now := now + timedelta(minutes=30)) < expected[-1] + timedelta(hours=12):
        if due := schedule.owed_start(now):
            assert due == now == schedule.next_start
            schedule.settled_until = due
            found.append(due)
    assert found == expected


def test_a_worker_makes_up_a_missed_week_with_one_run(transactional_db, chat_server, client, sign_in):
    schedule = overdue(chat_server(lambda body: "Hi").url, repeats=2)
    sign_in("admin")
    assert "no worker has started it" in client.get("/").text
    worker = Worker()
    worker.start()
    try:
        run = wait_for(lambda: schedule.runs.exclude(finished_at=None).first())
    finally:
        worker.stop()
    start_due(timezone.now())
    assert [*Run.objects.values_list("verdict", "total", "token_cap")] == [("pass", 2, 10**6)]
    assert timezone.now() - run.due_at < timedelta(days=1)
    assert "A schedule</a>" in client.get(run.get_absolute_url()).text
    assert "A schedule</span>" in client.get(reverse("audit")).text
    assert "did not start" not in client.get("/").text


def race():
    """Eight workers find ten schedules due, on three nights."""
    for number in range(10):
        overdue(name=f"Shop {number}")
    together, admin = Barrier(8), making.person("admin")

    def work(now):
        together.wait()
        start_due(now)
        connection.close()

    for night in range(3):
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(work, [timezone.now() + timedelta(days=night)] * 8))
        for run in Run.objects.all():
            cancel_run(run, admin)
    return [Run.objects.count(), Run.objects.values("schedule", "due_at").distinct().count()]


@pytest.mark.services
def test_racing_workers_on_postgresql_start_each_once(installation, postgres):
    assert installation(DATABASE_URL=postgres.migrated_database()).call(race) == [30, 30]


def test_the_database_refuses_a_second_run_for_the_same_start(db):
    schedule = overdue()
    start_due(timezone.now())
    first = Run.objects.get()
    cancel_run(first, making.person("admin"))
    schedule.save()  # As if the start had never been noted.
    start_due(timezone.now())
    assert (Run.objects.count(), Schedule.objects.get().skipped) == (1, None)
    with pytest.raises(IntegrityError), transaction.atomic():
        making.gate(schedule.suite, schedule.target, schedule=schedule, due_at=first.due_at)


def test_a_start_waits_for_the_run_before_it(db):
    overdue()
    for night in range(3):
        start_due(now := timezone.now() + timedelta(days=night))
    cancel_run(Run.objects.get(), making.person("admin"))
    start_due(now)
    assert Run.objects.count() == 2


def test_a_simulation_plays_every_scenario_and_stops_at_its_cap(transactional_db, chat_server):
    user = simulator.simulator(chat_server(lambda body: simulator.says("Which seal?")).url)
    schedule = overdue(chat_server(lambda body: "Hi").url, simulator=user, repeats=3, token_cap=1)
    assert "no scenario" in schedules.obstacle(schedule)
    _set(schedule.target, concurrency=1)  # Else all may end at once.
    simulator.stored_scenario(schedule.suite)
    start_due(timezone.now())
    making.play_waiting(run := schedule.runs.get())
    assert (run.kind, run.total, run.stop_reason.code) == ("simulation", 3, "cap.tokens")


def test_a_new_simulation_is_offered_the_model_that_last_played_the_user(db, client, sign_in):
    sign_in("author")
    user = simulator.simulator("http://127.0.0.1:9/v1")
    schedule = overdue(simulator=user)
    simulator.stored_scenario(schedule.suite)
    start_due(timezone.now())
    form = client.get(reverse("schedule_new"), {"kind": "simulation"}).context["form"]
    assert form["simulator"].value() == user.pk


def _set(row, **fields):
    type(row).objects.filter(pk=row.pk).update(**fields)


OBSTACLES = {
    "The suite Shop is archived": lambda row: _set(row.suite, archived_at=timezone.now()),
    "The target Shop is archived": lambda row: _set(row.target, archived_at=timezone.now()),
    "has no frozen case": lambda row: row.suite.cases.update(archived_at=timezone.now()),
    "does not allow side effects": lambda row: _set(
        row.target, settings=row.target.settings | {"side_effects": True}
    ),
    "has no judge": lambda row: making.case(row.suite, "j", {"user": "Hi", "expect": [{"judge": "Polite"}]}),
    "needs the variable": lambda row: _set(
        row.target, settings=row.target.settings | {"system_prompt": "For {{var.customer}}"}
    ),
    "would never be reached": lambda row: _set(row, cost_cap=5),
}


@pytest.mark.parametrize("why", OBSTACLES)
def test_one_that_cannot_run_says_why_on_the_overview(db, client, sign_in, why):
    sign_in("author")
    OBSTACLES[why](schedule := overdue())
    assert why in client.get("/").text
    start_due(timezone.now())
    start_due(timezone.now())
    assert not Run.objects.exists()
    assert AuditEvent.objects.filter(action="schedule.skipped").count() == 1
    assert "was skipped" in client.get("/").text
    client.post(reverse("schedule_pause", args=[schedule.pk]))
    assert why not in client.get("/").text


def test_one_that_crashes_holds_up_no_other(db, client, sign_in, monkeypatch):
    broken, sound = overdue(name="Broken"), overdue()
    start = schedules.start_gate
    monkeypatch.setattr(
        schedules, "start_gate", lambda run: start(run) if run.suite == sound.suite else 1 / 0
    )
    start_due(timezone.now())
    assert (broken.runs.count(), sound.runs.count()) == (0, 1)
    sign_in()
    assert "ZeroDivisionError" in client.get("/").text


def test_adding_changing_and_resuming_start_nothing_and_removing_ends_it(db, client, sign_in):
    sign_in("author")
    old = overdue(paused=True)
    _set(old.target, settings=old.target.settings | {"side_effects": True})
    form = OpenForm(client, reverse("schedule_new"))
    assert "at least one limit" in form.send(token_cap="", allow_side_effects="on").html
    assert "Tick this" in form.send(token_cap="5000", allow_side_effects=[]).html
    assert form.send(weekday="0", allow_side_effects="on").saved
    new = Schedule.objects.latest("id")
    _set(new, settled_until=old.settled_until)
    mine, theirs = (OpenForm(client, reverse("schedule", args=[new.pk])) for _ in range(2))
    assert theirs.send(time="04:15").saved
    assert mine.send(repeats="3").saved
    client.post(reverse("schedule_resume", args=[old.pk]))
    _set(old, allow_side_effects=True)
    start_due(timezone.now())
    assert not Run.objects.exists()

    client.post(reverse("schedule_remove", args=[old.pk]))
    start_due(timezone.now() + timedelta(days=7))
    run = Run.objects.get()
    assert (run.schedule, run.repeats, run.token_cap) == (new, 3, 5000)
    assert f"{timezone.localtime(run.due_at):%a %H:%M}" == "Mon 04:15"


def add_overdue():
    overdue()


def runs_after_a_look():
    start_due(timezone.now())
    now = Run.objects.count()
    start_due(timezone.now() + timedelta(days=1))
    return [now, Run.objects.count()]


def test_a_restore_makes_up_nothing(installation, tmp_path):
    old, new = (
        installation(CONVLAB_SECRET_KEY="k" * 50),
        installation(fresh=True, CONVLAB_SECRET_KEY="k" * 50),
    )
    old.call(add_overdue)
    assert old.run("backup", tmp_path / "backup").returncode == 0
    assert "next time: 1." in new.run("restore", tmp_path / "backup").stdout
    assert new.call(runs_after_a_look) == [0, 1]
