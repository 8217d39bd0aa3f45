from django.db import migrations, models


def settle_known_failures(apps, schema_editor):
    """By the rule that gave these runs their verdicts, which their pages did not follow."""
    known = apps.get_model("runs", "RunCase").objects.exclude(known_failure="")
    known.filter(verdict="pass").update(counts_as="mended")
    failing = known.filter(verdict__in=["fail", "flaky"])
    failing.update(counts_as="known")
    failing.filter(conversations__verdict="error").update(counts_as="error")
    miscounted = failing.filter(counts_as="error").values("run")
    for name in ("RunSummary", "RunSlice"):  # They are made again when they are next needed.
        apps.get_model("runs", name).objects.filter(run__in=miscounted).delete()


class Migration(migrations.Migration):
    dependencies = [("runs", "0002_conversation_overall")]

    operations = [
        migrations.AddField(
            model_name="runcase", name="counts_as", field=models.CharField(blank=True, max_length=20)
        ),
        migrations.RunPython(settle_known_failures, migrations.RunPython.noop),
    ]
