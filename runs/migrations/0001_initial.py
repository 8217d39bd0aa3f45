import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import runs.models.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("cases", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Conversation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("scripted", "Scripted"),
                            ("simulated", "Simulated"),
                            ("imported", "Real conversation"),
                        ],
                        default="scripted",
                        max_length=20,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("script", models.JSONField(null=True)),
                ("wording", models.PositiveIntegerField(default=0)),
                ("repeat", models.PositiveIntegerField(default=1)),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("playing", "Playing"), ("done", "Done")],
                        default="waiting",
                        max_length=20,
                    ),
                ),
                ("lease", models.UUIDField(null=True)),
                ("lease_expires_at", models.DateTimeField(null=True)),
                ("reserved", models.BooleanField(default=False)),
                ("lapses", models.PositiveSmallIntegerField(default=0)),
                ("attempt", models.PositiveSmallIntegerField(default=1)),
                ("marks", models.TextField(blank=True)),
                ("verdict", models.CharField(blank=True, max_length=20)),
                ("first_failed_turn", models.PositiveIntegerField(null=True)),
                ("ended", models.CharField(blank=True, max_length=20)),
                ("end_reason", models.JSONField(null=True)),
                ("seed", models.PositiveIntegerField(null=True)),
                ("simulator_prompt", models.TextField(blank=True)),
                ("goal_results", models.JSONField(null=True)),
                ("goal", models.TextField(blank=True)),
                ("system", models.TextField(blank=True)),
                ("outside_id", models.CharField(blank=True, max_length=200)),
                ("fingerprint", models.CharField(blank=True, max_length=64)),
                ("happened_at", models.DateTimeField(null=True)),
                (
                    "review_reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("goal_unconfirmed", "The checks did not confirm the goal"),
                            ("constraint_broken", "A standing constraint was broken"),
                            ("constraint_unnamed", "The user never named the constraint"),
                            ("no_checks", "The scenario has no checks"),
                            ("sample", "Random sample of conversations that looked fine"),
                            ("escalation", "A real conversation that was escalated"),
                            ("probe", "A passing case broke when it was stretched"),
                        ],
                        max_length=30,
                    ),
                ),
                ("suspected_turn", models.PositiveIntegerField(null=True)),
                ("dequeued", models.BooleanField(default=False)),
                ("purged_at", models.DateTimeField(null=True)),
                (
                    "persona",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="cases.persona",
                    ),
                ),
                (
                    "scenario",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="cases.scenario",
                    ),
                ),
                (
                    "suite",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="conversations",
                        to="cases.suite",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("gate", "Gate"), ("trial", "Trial"), ("simulation", "Simulation")],
                        max_length=20,
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=200)),
                ("request_key", models.CharField(blank=True, max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("reference", models.TextField(blank=True)),
                ("repeats", models.PositiveIntegerField(default=1)),
                ("partial", models.BooleanField(default=False)),
                ("drafts_left_out", models.PositiveIntegerField(default=0)),
                ("cases_behind", models.PositiveIntegerField(default=0)),
                ("sample_rate", models.FloatField(default=0)),
                ("token_cap", models.PositiveBigIntegerField(null=True)),
                ("cost_cap", models.FloatField(null=True)),
                ("urgent", models.BooleanField(default=False)),
                ("held_until", models.DateTimeField(null=True)),
                ("total", models.PositiveIntegerField(default=0)),
                ("done", models.PositiveIntegerField(default=0)),
                ("tokens_in", models.PositiveBigIntegerField(default=0)),
                ("tokens_out", models.PositiveBigIntegerField(default=0)),
                ("cost", models.FloatField(default=0)),
                ("stopped", models.JSONField(null=True)),
                ("verdict", models.CharField(blank=True, max_length=20)),
                ("finished_at", models.DateTimeField(null=True)),
                ("wrapped_up", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="VersionSummary",
            fields=[
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="summary",
                        serialize=False,
                        to="cases.version",
                    ),
                ),
                ("turn", models.PositiveIntegerField()),
                ("faults", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="WorkerSeen",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=300, unique=True)),
                ("seen_at", models.DateTimeField()),
                ("playing", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=200)),
                ("cost_cap", models.FloatField(blank=True, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "started_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "suite",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="campaigns",
                        to="cases.suite",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Installation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sealed_salt", models.TextField()),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="installation_is_one_row")
                ],
            },
        ),
        migrations.CreateModel(
            name="JudgeVerdict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64, unique=True)),
                ("outcome", models.JSONField()),
                (
                    "conversations",
                    models.ManyToManyField(related_name="judge_verdicts", to="runs.conversation"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RunSummary",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="summary",
                        serialize=False,
                        to="runs.run",
                    ),
                ),
                ("standings", models.JSONField()),
                ("versions", models.CharField(max_length=64)),
                ("analysis", models.JSONField()),
            ],
        ),
        migrations.AddField(
            model_name="run",
            name="campaign",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="runs",
                to="runs.campaign",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="rerun_of",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="reruns", to="runs.run"
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="started_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="suite",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="runs", to="cases.suite"
            ),
        ),
        migrations.CreateModel(
            name="Diagnosis",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("why", "Why did it fail?"),
                            ("shortest", "The shortest version"),
                            ("distance", "How far does it hold?"),
                        ],
                        max_length=20,
                    ),
                ),
                ("of_draft", models.BooleanField(default=False)),
                ("subject", models.JSONField(null=True)),
                ("key", models.CharField(max_length=16)),
                ("small_talk", models.JSONField(default=list)),
                ("farthest", models.PositiveIntegerField(default=0)),
                ("cap", models.PositiveIntegerField()),
                ("greatest_cost", models.PositiveIntegerField()),
                ("spent", models.PositiveIntegerField(default=0)),
                ("readings", models.JSONField(default=list)),
                ("finding", models.JSONField(null=True)),
                ("cause", models.CharField(blank=True, max_length=20)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="diagnoses", to="cases.case"
                    ),
                ),
                ("conversations", models.ManyToManyField(related_name="diagnoses", to="runs.conversation")),
                (
                    "saved_as",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="cases.case",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="diagnoses", to="runs.run"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="conversation",
            name="run",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="conversations",
                to="runs.run",
            ),
        ),
        migrations.CreateModel(
            name="RunCase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("known_failure", models.TextField(blank=True)),
                ("verdict", models.CharField(blank=True, max_length=20)),
                ("shown_id", models.BigIntegerField(null=True)),
                ("marks", models.TextField(blank=True)),
                ("first_failed_turn", models.PositiveIntegerField(null=True)),
                (
                    "case",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to="cases.case",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cases",
                        to="runs.run",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="cases.version",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="conversation",
            name="run_case",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="conversations",
                to="runs.runcase",
            ),
        ),
        migrations.CreateModel(
            name="RunSlice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("run_case_ids", models.JSONField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="slices", to="runs.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Target",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("archived_at", models.DateTimeField(blank=True, null=True)),
                ("name", models.CharField(max_length=200, unique=True)),
                (
                    "use",
                    models.CharField(
                        choices=[
                            ("assistant", "An assistant to test"),
                            ("model", "A model that judges or plays the user"),
                        ],
                        default="assistant",
                        max_length=20,
                    ),
                ),
                ("settings", runs.models.fields.OrderedJSONField()),
                ("sealed_secrets", models.TextField(blank=True)),
                ("concurrency", models.PositiveIntegerField(default=8)),
                ("requests_per_minute", models.PositiveIntegerField(blank=True, null=True)),
                ("next_request_at", models.DateTimeField(blank=True, null=True)),
                ("stand_in", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("concurrency__gte", 1)), name="target_has_a_slot"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("requests_per_minute", 0), _negated=True),
                        name="target_rate_is_positive",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="SuiteSettings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "baseline",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="runs.run",
                    ),
                ),
                (
                    "suite",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="run_settings",
                        to="cases.suite",
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="runs.target",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="run",
            name="target",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="runs", to="runs.target"
            ),
        ),
        migrations.CreateModel(
            name="Demo",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=10, unique=True)),
                ("url", models.TextField()),
                (
                    "suite",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="demo", to="cases.suite"
                    ),
                ),
                (
                    "after",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="runs.target"
                    ),
                ),
                (
                    "before",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="runs.target"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="runs.target"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TargetSnapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("settings", runs.models.fields.OrderedJSONField()),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "target",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="snapshots",
                        to="runs.target",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="run",
            name="assistant",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="runs.targetsnapshot"
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="judge",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="runs.targetsnapshot",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="simulator",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="runs.targetsnapshot",
            ),
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attempt", models.PositiveSmallIntegerField(default=1)),
                ("number", models.PositiveIntegerField()),
                ("data", models.JSONField()),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="turns",
                        to="runs.conversation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("language", models.CharField(max_length=10)),
                ("host", models.TextField()),
                ("sealed_address", models.TextField()),
                ("sealed_secret", models.TextField()),
                (
                    "suite",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="cases.suite",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("failure", models.JSONField(null=True)),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="runs.run",
                    ),
                ),
                (
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="runs.webhook",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Experiment",
            fields=[
                (
                    "conversation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="experiment",
                        serialize=False,
                        to="runs.conversation",
                    ),
                ),
                ("key", models.CharField(max_length=16)),
                (
                    "diagnosis",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="experiments",
                        to="runs.diagnosis",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="diagnosis",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("cause", ""), ("finding__isnull", True), ("subject__isnull", False)),
                    models.Q(("finding__isnull", False), models.Q(("cause", ""), _negated=True)),
                    _connector="OR",
                ),
                name="diagnosis_has_a_subject_or_a_finding",
            ),
        ),
        migrations.AddIndex(
            model_name="runcase",
            index=models.Index(fields=["case", "-id"], name="runs_runcas_case_id_3d467a_idx"),
        ),
        migrations.AddIndex(
            model_name="runcase",
            index=models.Index(fields=["run", "verdict", "id"], name="runs_runcas_run_id_020b98_idx"),
        ),
        migrations.AddConstraint(
            model_name="runcase",
            constraint=models.UniqueConstraint(fields=("run", "case"), name="run_holds_a_case_once"),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("state", "waiting")), fields=["run", "id"], name="conversation_waiting"
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("state", "playing")), fields=["lease"], name="conversation_playing"
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(models.Q(("review_reason", ""), _negated=True), ("dequeued", False)),
                fields=["id"],
                name="conversation_queued",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("review_reason", "sample")), fields=["id"], name="conversation_sampled"
            ),
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("lease__isnull", False), ("lease_expires_at__isnull", False), ("state", "playing")
                    ),
                    models.Q(("lease", None), ("state__in", ["waiting", "done"])),
                    _connector="OR",
                ),
                name="conversation_is_leased_while_it_plays",
            ),
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("state", "done"),
                    models.Q(("ended", ""), ("review_reason", ""), ("verdict", "")),
                    _connector="OR",
                ),
                name="conversation_is_judged_only_when_done",
            ),
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("run__isnull", False),
                    models.Q(("source", "imported"), ("state", "done")),
                    _connector="OR",
                ),
                name="conversation_is_played_in_a_run",
            ),
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("outside_id", ""), _negated=True),
                fields=("suite", "outside_id"),
                name="outside_id_is_unique",
            ),
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("fingerprint", ""), _negated=True),
                fields=("suite", "fingerprint"),
                name="transcript_is_unique",
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["suite", "kind", "target", "-id"], name="runs_run_suite_i_177bf7_idx"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["kind", "-id"], name="runs_run_kind_270f49_idx"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(condition=models.Q(("wrapped_up", False)), fields=["id"], name="run_open"),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("request_key", ""), _negated=True),
                fields=("request_key",),
                name="request_starts_one_run",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.CheckConstraint(
                condition=models.Q(("done__lte", models.F("total"))), name="run_counts_each_conversation_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("finished_at", None), ("verdict", "")),
                    models.Q(("done", models.F("total")), ("finished_at__isnull", False)),
                    _connector="OR",
                ),
                name="run_is_finished_when_its_rows_are",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.CheckConstraint(
                condition=models.Q(("token_cap__gt", 0), ("cost_cap__gt", 0)),
                name="run_caps_are_positive_if_set",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.CheckConstraint(
                condition=models.Q(("target__isnull", False), ("held_until__isnull", False), _connector="OR"),
                name="workers_play_only_stored_targets",
            ),
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(
                fields=("conversation", "attempt", "number"), name="turn_is_stored_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(fields=("webhook", "run"), name="run_is_announced_once"),
        ),
    ]
