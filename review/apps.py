from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "review"

    def ready(self) -> None:
        """The apps below this one cannot import it, so it hands them its hooks."""
        from cases.services import versions
        from review import asking, grouping, rejection, trust
        from runs.reports import stored
        from runs.worker import chores

        versions.guards.append(rejection.guard)
        chores.steady.extend([grouping.group_new, asking.ask_some])
        stored.warnings.append(trust.run_warning)
