"""The sentences of findings."""

from cases.i18n import gettext_noop
from cases.reasons import define

unstable = define(
    "diagnosis.unstable",
    gettext_noop(
        "The failure comes and goes: played again unchanged, turn %(turn)s failed in %(failed)s of "
        "%(tries)s tries."
    ),
)
constraint = define(
    "diagnosis.constraint",
    gettext_noop(
        "The assistant loses the constraint: turn %(turn)s passes once the user says %(terms)s again."
    ),
)
reference = define(
    "diagnosis.reference",
    gettext_noop(
        "The assistant misses what the user refers to: turn %(turn)s passes once it is spelled out."
    ),
)
both = define(
    "diagnosis.both",
    gettext_noop(
        "The assistant loses both the constraint and the reference: turn %(turn)s passes only when it is "
        "spelled out and the user says %(terms)s again."
    ),
)
history = define(
    "diagnosis.history",
    gettext_noop(
        "Something earlier in the conversation misleads the assistant: turn %(turn)s passes only when it is "
        "asked alone."
    ),
)
knowledge = define(
    "diagnosis.knowledge",
    gettext_noop(
        "This is not a conversation fault: the assistant gets turn %(turn)s wrong even as a single question."
    ),
)
means_restates = define(
    "diagnosis.means_restates",
    gettext_noop(
        "The spelled-out turn also names %(terms)s, so the constraint may be lost as well. Take it out of "
        "what the turn means, and diagnose again."
    ),
)

hollow = define(
    "diagnosis.hollow",
    gettext_noop(
        "A variation passed, but an echo of the user or “I don't know” would pass too: add a check on the "
        "answer itself, such as a word or number that it must mention."
    ),
)
erred = define(
    "diagnosis.erred",
    gettext_noop(
        "An experiment could not be played or checked, or the rules were unsure of its reply, "
        "so nothing follows from it: try again. "
        "If the rules stay unsure, give the suite a judge and run the gate again."
    ),
)
mixed = define(
    "diagnosis.mixed",
    gettext_noop(
        "A variation passed in some tries and failed in others, so nothing follows from it: try again, or "
        "lower the assistant's temperature."
    ),
)
no_means = define(
    "diagnosis.no_means",
    gettext_noop(
        "Turn %(turn)s fails alone too, but it may make no sense alone: write down what it means, or tick "
        "“stands alone”."
    ),
)
capped = define(
    "diagnosis.capped",
    gettext_noop("The cap on calls was reached before the experiments were done: raise it and try again."),
)

shortened = define(
    "diagnosis.shortened",
    gettext_noop(
        "With %(kept)s of its %(turns)s turns, the script fails in the same way, for the same cause."
    ),
)
already_short = define(
    "diagnosis.already_short",
    gettext_noop("No turn can be dropped without changing the failure or its cause."),
)
no_cause_to_keep = define(
    "diagnosis.no_cause_to_keep",
    gettext_noop("A script can be shortened only when it fails every time, for a known cause."),
)

lost_at = define("diagnosis.lost_at", gettext_noop("Holds for %(holds)s turns, lost at %(lost)s."))
lost_at_two = define("diagnosis.lost_at_two", gettext_noop("Holds for 1 turn, lost at 2."))
never_held = define(
    "diagnosis.never_held", gettext_noop("Fails even without small talk, so there is no distance to measure.")
)
never_lost = define(
    "diagnosis.never_lost", gettext_noop("Holds for %(holds)s turns, the farthest that was tried.")
)
not_the_constraint = define(
    "diagnosis.not_the_constraint",
    gettext_noop(
        "Saying %(terms)s again did not mend the reply there, so the small talk may have broken something "
        "other than the constraint."
    ),
)
distracted = define(
    "diagnosis.distracted", gettext_noop("A passing remark about %(rival)s breaks the constraint.")
)
undistracted = define(
    "diagnosis.undistracted", gettext_noop("A passing remark about %(rival)s does not break the constraint.")
)
