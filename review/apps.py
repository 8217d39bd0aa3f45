from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "review"

    def ready(self) -> None:
        """The apps below this one cannot import it, so it hands them its hooks."""
        from cases.services import versions
        from review.services import judge_trust, rejection
        from runs.reports import stored

        versions.guards.append(rejection.guard)
        stored.warnings.append(judge_trust.run_warning)
