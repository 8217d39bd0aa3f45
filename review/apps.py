from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "review"

    def ready(self) -> None:
        """The apps below this one cannot import it, so it hands them its hooks."""
        from cases.services import versions
        from review.services import ask_judge, duplicates, judge_trust, rejection
        from runs.reports import stored
        from runs.worker import chores

        versions.guards.append(rejection.guard)
        chores.steady.extend([duplicates.group_new, ask_judge.ask_some])
        stored.warnings.append(judge_trust.run_warning)
