from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "review"

    def ready(self) -> None:
        """The apps below this one cannot import it, so it hands them its hooks."""
        from cases.services import versions
        from review.services import judge_agreement, rejection
        from runs.services import judge_trust

        versions.guards.append(rejection.guard)
        judge_trust.measures.append(lambda judge: judge_agreement.agreement(judge.pk).trust)
