from django.db import migrations


def make_jobs(apps, schema_editor):
    """Release 0.1.0 had no jobs, and found this work by looking for it."""
    Job, Run, Opinion = map(apps.get_model, ["jobs.Job", "runs.Run", "review.Opinion"])
    finished = Run.objects.filter(wrapped_up=False, finished_at__isnull=False).order_by("id")
    unasked = Opinion.objects.filter(verdict="").order_by("-urgent", "id")
    for task, rows in (("runs.after_run", finished), ("review.ask_judge", unasked)):
        Job.objects.bulk_create(Job(task=task, args=[pk]) for pk in rows.values_list("pk", flat=True))


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial"), ("runs", "0001_initial"), ("review", "0001_initial")]

    operations = [migrations.RunPython(make_jobs, migrations.RunPython.noop)]
