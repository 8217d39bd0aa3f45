"""What checking a turn costs, and how that grows with the reply: `python -m benchmarks.checks`."""

import time
from collections.abc import Sequence

from cases.checks.base import Context
from cases.checks.results import check_reply, context_after
from cases.checks.vocabulary import vocabulary_for
from cases.script import Turn
from cases.terms import Term
from cases.transcript import Reply

TERMS = (
    Term(name="Classic", group="Variante", also=("ältere Variante",), signs=("S-110", "S-120")),
    Term(name="Nova", group="Variante", also=("aktuelle Variante",), signs=("S-510", "S-520")),
    Term(name="Wellendichtung", group="Dichtung"),
    Term(name="Gehäusedichtung", group="Dichtung", also=("O-Ring",)),
)
REPLY = (
    "Mit der anderen meinen Sie die **Gehäusedichtung**. Für Ihre ältere Variante ist das der Artikel S-120. "
    "Schalten Sie die Pumpe vor dem Wechsel ab, lassen Sie das Wasser ablaufen und lösen Sie die vier "
    "Schrauben über Kreuz. Fetten Sie den neuen Ring leicht ein, bevor Sie das Gehäuse wieder schließen. "
)
USUAL = [{"refers_to": "Gehäusedichtung"}, {"mentions": "S-120"}, {"avoids": "leider"}]
AWKWARD = [{"avoids": ["*a*a*a*b", "a b", "密*密*圈"]}, {"assumes_no": "Dichtung"}, {"asks_back": True}]


def seconds_per_turn(checks: Sequence[object], text: str, turns: int) -> float:
    turn = Turn.model_validate({"user": "Und die andere?", "sets": ["Classic"], "expect": checks})
    start = Context(vocabulary_for(TERMS, "de"))
    check_reply(turn.expect, Reply(text=text), context_after(start, turn))  # Compiles the phrases.
    # No two texts are the same, so that nothing about them is remembered.
    played = [
        (turn.model_copy(update={"user": f"{turn.user} {number}"}), Reply(text=f"{text} {number}"))
        for number in range(turns)
    ]
    began = time.process_time()
    for asked, reply in played:
        check_reply(asked.expect, reply, context_after(start, asked))
    return (time.process_time() - began) / turns


def seconds_per_new_phrase(count: int) -> float:
    vocabulary = vocabulary_for((), "de")
    began = time.process_time()
    for number in range(count):
        vocabulary.find(f"P-{number}", f"Artikel P-{number}")
    return (time.process_time() - began) / count


def main() -> None:
    usual = seconds_per_turn(USUAL, REPLY, 5000)
    print(f"three checks and a constraint on {len(REPLY)} characters: {usual * 1000:.3f} ms of CPU a turn")
    print(f"first use of a phrase: {seconds_per_new_phrase(1000) * 1000:.3f} ms")
    print("cost of 200,000 characters over that of 20,000 (10 is linear):")
    for unit in (REPLY, "a", "a ", " ", "`", "*", ".", "\n", "\u0323\u0302", "密", "S-110 "):
        short, long = (
            seconds_per_turn(AWKWARD, "O-Ring? b 圈 " + unit * (size // len(unit)), turns)
            for size, turns in ((20_000, 5), (200_000, 1))
        )
        print(f"  {unit[:12]!a:18} {long / short:5.1f}  ({long * 1000:.0f} ms)")


if __name__ == "__main__":
    main()
