"""Every route, and who may use it. A new route needs a line here."""

from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlencode

from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from review.services.labels import rulings

ADMIN = frozenset({"admin"})
AUTHOR = ADMIN | {"author"}
REVIEWER = ADMIN | {"reviewer"}
EITHER = AUTHOR | REVIEWER
SIGNED_IN = EITHER | {"viewer"}
PUBLIC = SIGNED_IN | {"nobody"}


@dataclass(frozen=True)
class Route:
    """`of` names what in a `world` gives the ids in the path; `post` is for where a POST takes more."""

    who: frozenset
    of: str = ""
    post: frozenset | None = None
    more: tuple = ()  # Further parts of the path.
    asks: Callable = lambda world: {}  # Parameters without which the view answers 404.


def _each(who, of, names, **more):
    return dict.fromkeys(names.split(), Route(who, of, **more))


ROUTES = {
    # Accounts and settings
    **_each(PUBLIC, "", "healthz sign_in set_language sso_start sso_callback"),
    "sign_in_link": Route(PUBLIC, more=("unknown",)),
    **_each(SIGNED_IN, "", "sign_out account password status targets"),
    **_each(ADMIN, "", "people audit audit_csv privacy tokens target_new webhooks"),
    **_each(ADMIN, "webhook", "webhook_edit webhook_test webhook_remove"),
    **_each(ADMIN, "person", "person person_link person_deactivate person_reactivate sso_expect"),
    "purge": Route(ADMIN, "real"),
    "mask_words": Route(REVIEWER, "real"),
    "token_revoke": Route(ADMIN, "token"),
    "target": Route(SIGNED_IN, "target"),
    **_each(ADMIN, "target", "target_edit target_copy target_archive target_bring_back"),
    **_each(SIGNED_IN, "", "job job_cancel", more=(0,)),  # Each only their own.
    # The API, where the role is a token's
    **_each(PUBLIC, "", "api:openapi-json api:api-root"),
    **_each(SIGNED_IN, "run", "api:status api:report"),
    "api:start": Route(EITHER),
    "api:forecast": Route(EITHER),
    **_each(EITHER, "run", "api:cancel api:diagnose api:forecast_diagnosis api:check_run_again"),
    **_each(REVIEWER, "", "api:post_transcript api:post_log"),
    "api:get_log": Route(REVIEWER, more=(0,)),  # Each only their own.
    # Cases
    **_each(SIGNED_IN, "", "export export_file import_template"),
    **_each(AUTHOR, "", "case_new import"),
    **_each(SIGNED_IN, "case", "case trial_bar trial_replies trial_state"),
    # A reviewer may also edit, try and shorten a draft that they promoted. The world's cases are frozen.
    **_each(AUTHOR, "case", "case_edit case_archive"),
    **_each(AUTHOR, "case", "trial_start trial_suggest"),
    "trial_stop": Route(EITHER, "case"),
    **_each(SIGNED_IN, "", "cases coverage"),
    **_each(SIGNED_IN, "case", "case_history case_results"),
    "case_refreeze": Route(AUTHOR, "case"),
    "case_restore": Route(AUTHOR, "case", more=(1,)),
    "case_comments": Route(SIGNED_IN, "case", post=EITHER),
    "comment_remove": Route(ADMIN, "comment"),  # And whoever wrote it.
    # Suites
    "suite_new": Route(AUTHOR),
    "suite": Route(SIGNED_IN, "suite", post=AUTHOR),
    "suite_checks": Route(SIGNED_IN, "suite", post=AUTHOR),
    "terms": Route(SIGNED_IN, "suite"),
    "proposals": Route(SIGNED_IN, "suite"),
    **_each(AUTHOR, "suite", "proposal_decide proposal_try proposal_wording"),
    **_each(AUTHOR, "suite", "proposals_freeze proposals_bring_back proposals_terms"),
    "case_questions": Route(SIGNED_IN, "case"),
    "case_still_fits": Route(AUTHOR, "case"),
    **_each(AUTHOR, "suite", "term_new suite_refreeze suite_archive"),
    **_each(AUTHOR, "suite", "cases_bulk quick_entry suite_reading suite_reading_preview"),
    **_each(AUTHOR, "suite term", "term term_remove"),
    "suite_job": Route(AUTHOR, "suite", more=(0,)),  # Each only their own.
    "term_group": Route(AUTHOR, "suite", asks=lambda world: {"group": world.term.group}),
    "coverage_start": Route(AUTHOR, "suite", asks=lambda world: {"cell": "knowledge:Nova"}),
    # Runs and diagnoses
    "insights_behind": Route(SIGNED_IN, asks=lambda world: {"stage": "played"}),
    **_each(SIGNED_IN, "", "overview runs compare insights"),
    "run_new": Route(EITHER),
    **_each(EITHER, "suite", "run_forecast campaign_forecast"),
    "schedules": Route(SIGNED_IN),
    "schedule_new": Route(EITHER),
    **_each(EITHER, "schedule", "schedule schedule_pause schedule_resume schedule_remove"),
    "compare_case": Route(SIGNED_IN, "outage run case"),
    **_each(SIGNED_IN, "run", "run run_analysis month_report release_report"),
    **_each(EITHER, "run", "run_cancel run_rerun rerun_forecast run_check_again run_pin run_unpin"),
    "conversation": Route(SIGNED_IN, "conversation"),
    "conversation_known": Route(AUTHOR, "conversation"),
    "correction": Route(AUTHOR, "conversation", more=(1, "wrong")),
    **_each(AUTHOR, "conversation", "correction_preview example_drop", more=(1,)),
    "run_report": Route(SIGNED_IN, "run", more=("html",)),
    "run_diagnosis": Route(SIGNED_IN, "run"),
    "run_diagnose": Route(EITHER, "run"),
    "diagnoses": Route(SIGNED_IN, "trial"),
    "diagnoses_cancel": Route(EITHER, "trial"),
    "diagnosis": Route(SIGNED_IN, "diagnosis"),
    "diagnosis_shorten": Route(EITHER, "diagnosis"),
    "diagnosis_save": Route(AUTHOR, "diagnosis"),
    "conversation_diagnosis": Route(SIGNED_IN, "conversation"),
    "conversation_diagnose": Route(EITHER, "conversation"),
    **_each(SIGNED_IN, "promoted", "distance case_origin"),
    "distance_measure": Route(EITHER, "promoted"),
    "draft_diagnosis": Route(SIGNED_IN, "promoted", asks=lambda world: {"conversation": world.real.pk}),
    "draft_diagnose": Route(EITHER, "promoted", asks=lambda world: {"conversation": world.real.pk}),
    # Explore
    **_each(SIGNED_IN, "", "explore scenarios personas"),
    **_each(EITHER, "", "campaign_new scenario_new persona_new"),
    "campaign": Route(SIGNED_IN, "campaign"),
    "campaign_cancel": Route(EITHER, "campaign"),
    "scenario": Route(SIGNED_IN, "scenario", post=EITHER),
    "scenario_archive": Route(EITHER, "scenario"),
    "scenario_from_conversation": Route(EITHER, "real"),
    "scenario_from_case": Route(EITHER, "case"),
    "persona": Route(SIGNED_IN, "persona", post=EITHER),
    "persona_archive": Route(EITHER, "persona"),
    # Review
    **_each(SIGNED_IN, "", "review review_decided review_drafts review_sample review_faults"),
    **_each(SIGNED_IN, "", "review_count review_finds traffic"),
    **_each(REVIEWER, "", "review_faults_change review_next"),
    **_each(EITHER, "", "escalations_add traffic_screen judge_try judge_probe"),
    **_each(SIGNED_IN, "simulated", "candidate candidate_similar"),
    **_each(REVIEWER, "simulated", "candidate_claim candidate_decide candidate_undo"),
    **_each(REVIEWER, "simulated", "candidate_assign candidate_separate"),
    "candidate_promote_shortest": Route(REVIEWER, "diagnosis"),
    "candidate_note": Route(EITHER, "simulated"),
    **_each(SIGNED_IN, "real", "promotion promotion_proof"),
    **_each(EITHER, "real", "promotion_prove promotion_finish"),
    **_each(SIGNED_IN, "", "judges judge_warning"),
    "judge": Route(SIGNED_IN, "judge"),
    "judge_stop": Route(EITHER, "judge"),
    "judge_blind": Route(REVIEWER, "judge"),
    "judge_marks": Route(SIGNED_IN, "conversation"),
    "judge_mark": Route(
        REVIEWER,
        "conversation",
        asks=lambda world: {"ruling": rulings(world.conversation)[0].key, "holds": "yes"},
    ),
    # The guide
    **_each(SIGNED_IN, "", "guide guide_hide first_gate_bar first_gate_leave"),
    "first_gate_begin": Route(EITHER, "suite", asks=lambda world: {"way": "talk"}),
    "guide_progress": Route(SIGNED_IN, "demo"),
    **_each(EITHER, "demo", "guide_run guide_explore"),
    "guide_add_language": Route(ADMIN, "demo", asks=lambda world: {"language": "en"}),
}


def served(patterns=None, namespace=""):
    """The name of every route that the app has, or the path of one without a name."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from served(entry.url_patterns, f"{entry.namespace}:" if entry.namespace else namespace)
        else:
            yield namespace + (entry.name or str(entry.pattern))


def url_of(name, world, *subjects):
    """The route's address for its usual things in the world, or for these."""
    route = ROUTES[name]
    ids = [subject.pk for subject in subjects or (getattr(world, name) for name in route.of.split())]
    query = urlencode({**({} if ids else {"suite": world.suite.pk}), **route.asks(world)})
    return f"{reverse(name, args=[*ids, *route.more])}?{query}".removesuffix("?")


@contextmanager
def undone():
    """Whatever is written inside is rolled back, and no worker hears of it."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
