"""Small suites of single questions to derive conversations from."""

from cases.script import CaseFile

PLANS = "plan: Basic, Pro"
QUESTIONS = {
    "users-basic": ("How many users can I add on the Basic plan?", "3 users"),
    "users-pro": ("How many users can I add on the Pro plan?", "50 users"),
    "price-basic": ("How much is the Basic plan?", "9 euros"),
    "price-pro": ("What does the Pro plan cost?", "29 euros"),
    "invoices": ("Where do I find my invoices?", "Billing"),
    "hours": ("When can I call you?", "weekdays"),
}


def terms(*groups):
    """From "plan: Basic, Pro"."""
    return [
        {"name": name, "group": group}
        for group, names in (written.split(": ") for written in groups)
        for name in names.split(", ")
    ]


def question(id, words, *expect, **fields):
    checks = [{"mentions": check} if isinstance(check, str) else check for check in expect]
    return {"id": id, "turns": [{"user": words, "expect": checks}], **fields}


def plan_questions():
    return [question(id, *asked) for id, asked in QUESTIONS.items()]


def suite_of(cases, *groups, language="en", **more):
    """A case may be just its words, and then has an answer of its own."""
    cases = [
        question(f"q{number}", case, f"answer {number}") if isinstance(case, str) else case
        for number, case in enumerate(cases)
    ]
    return CaseFile(convlab=1, language=language, terms=terms(*groups), cases=cases, **more)
