"""Putting the demo into the database, once for each language."""

from contextlib import suppress
from urllib.parse import urlsplit

from django.db import transaction

from cases.models import Case, Persona, Scenario, Suite, Term
from cases.services.bulk_storage import add_drafts, store_versions
from cases.services.versions import next_version
from convlab.demo.server import ROLES, StandIns, model_name, serve
from convlab.demo.suite import sample_suite, suite_texts
from runs.models import Demo, Target


def serve_stand_ins() -> StandIns:
    """On their last port if it is free: runs that a restart cut short still point there."""
    if demo := Demo.objects.first():
        with suppress(OSError):
            return serve(urlsplit(demo.url).port or 0)
    return serve()


@transaction.atomic
def install(url: str, language: str) -> Suite:
    """Add the demo if it is missing. Of what is there, only the stand-ins' address changes."""
    for demo in Demo.objects.exclude(url=url):
        _move(demo, url)
    if installed := Demo.objects.filter(language=language).first():
        return installed.suite
    targets = {role: _add_target(role, url, language) for role in ROLES}
    return Demo.objects.create(language=language, url=url, suite=_add_suite(language), **targets).suite


def _move(demo: Demo, url: str) -> None:
    for target in demo.targets:
        if target.settings["url"] == demo.url:
            target.settings["url"] = url
        else:
            target.stand_in = False  # Someone has pointed it at an assistant of their own.
        target.save(update_fields=["settings", "stand_in"])
    demo.url = url
    demo.save(update_fields=["url"])


def _add_target(role: str, url: str, language: str) -> Target:
    return Target.objects.create(
        name=Target.objects.free_name(suite_texts(language)["targets"][role]),
        use=Target.Use.MODEL if role == "user" else Target.Use.ASSISTANT,
        settings={"protocol": "openai", "url": url, "model": model_name(role, language)},
        stand_in=True,
    )


def _add_suite(language: str) -> Suite:
    file, texts = sample_suite(language), suite_texts(language)
    suite = Suite.objects.create(
        name=Suite.objects.free_name(file.suite),
        description=texts["description"],
        language=language,
        reading=file.reading,
        small_talk=list(file.small_talk),
    )
    Term.objects.bulk_create(Term(suite=suite, **term.dump()) for term in file.terms)
    Scenario.objects.bulk_create(
        Scenario(suite=suite, key=scenario.id, written=scenario.dump()) for scenario in file.scenarios
    )
    Persona.objects.bulk_create(Persona(suite=suite, **persona) for persona in texts["personas"].values())
    rows = add_drafts(suite, file.cases, None, Case.Origin.IMPORTED)
    store_versions([next_version(row, row.draft_value(), file.terms, None) for row in rows])
    return suite
