from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Retention",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("real_days", models.PositiveIntegerField(null=True)),
                ("played_days", models.PositiveIntegerField(null=True)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="retention_is_one_row"),
                    models.CheckConstraint(
                        condition=models.Q(("played_days__gt", 0), ("real_days__gt", 0)),
                        name="retention_is_a_day_or_more",
                    ),
                ],
            },
        ),
    ]
