from django.db import migrations


def seal_keys(apps, schema_editor):
    from runs.encryption import Unreadable, decrypt, encrypt
    from runs.targets.base import Secrets
    from runs.targets.body_keys import lift_keys

    for target in apps.get_model("runs", "Target").objects.all():
        try:
            secrets = Secrets.model_validate_json(
                decrypt(target.sealed_secrets) if target.sealed_secrets else "{}"
            )
        except Unreadable:
            continue  # The right secret key may come back, and must still open what is there.
        target.settings, values = lift_keys(target.settings, secrets)
        if values:
            secrets = secrets.model_copy(update={"values": secrets.values | values})
            target.sealed_secrets = encrypt(secrets.model_dump_json())
            target.save(update_fields=["settings", "sealed_secrets"])
        for snapshot in target.snapshots.all():
            snapshot.settings, values = lift_keys(snapshot.settings, secrets)
            if values:
                snapshot.save(update_fields=["settings"])


class Migration(migrations.Migration):
    dependencies = [("runs", "0007_conversation_warning")]

    operations = [migrations.RunPython(seal_keys, migrations.RunPython.noop)]
