"""Whether a judge can be trusted, by what the probe and people's labels say of it."""

from dataclasses import dataclass
from enum import StrEnum

from cases.i18n import gettext as _


class JudgeStanding(StrEnum):
    UNMEASURED = "unmeasured"
    TRUSTED = "trusted"
    FAILING = "failing"


@dataclass(frozen=True)
class Trust:
    """What one measure says of a judge, or all of them together."""

    standing: JudgeStanding = JudgeStanding.UNMEASURED
    figures: str = ""  # In whole sentences.

    @classmethod
    def of(cls, *measures: "Trust") -> "Trust":
        """A judge that fails one measure is failing, however it does on the other."""
        for standing in (JudgeStanding.FAILING, JudgeStanding.TRUSTED):
            if deciding := [measure.figures for measure in measures if measure.standing == standing]:
                return cls(standing, " ".join(deciding))
        return cls()

    def sentence(self, judge: str) -> str:
        if self.standing == JudgeStanding.TRUSTED:
            text = _("The judge “%(judge)s” is trusted. %(figures)s")
        elif self.standing == JudgeStanding.FAILING:
            text = _(
                "The judge “%(judge)s” is failing: do not rely on its verdicts. %(figures)s "
                "Where the rules are unsure, it is not asked."
            )
        else:
            text = _(
                "The judge “%(judge)s” is unmeasured: without the probe or enough labels from people, "
                "nobody knows whether its verdicts can be trusted."
            )
        return text % {"judge": judge, "figures": self.figures}
