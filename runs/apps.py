from importlib import import_module

from django.apps import AppConfig

# A stored reason can be shown only once the module that defines it is loaded.
_REASONS = (
    "cases.events",
    "runs.reasons",
    "runs.engine.caps",
    "runs.engine.judge",
    "runs.engine.replay",
    "runs.engine.simulated",
    "runs.targets.registry",
)


class RunsConfig(AppConfig):
    name = "runs"

    def ready(self) -> None:
        for module in _REASONS:
            import_module(module)
        from cases.services import versions
        from runs.services.corrections import kept

        versions.guards.append(kept.guard)
