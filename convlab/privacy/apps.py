from django.apps import AppConfig


class PrivacyConfig(AppConfig):
    name = "convlab.privacy"

    def ready(self) -> None:
        from convlab.privacy import retention
        from runs.worker import chores

        chores.hourly.append(retention.enforce)
