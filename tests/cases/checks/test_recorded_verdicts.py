import yaml

from cases.analysis.problems import problems
from cases.checks.base import Context
from cases.checks.results import Result, check_reply, context_after
from cases.resolve import resolve, vocabulary_of
from cases.script import Case, SuiteDefaults
from cases.terms import Term
from cases.thinking import split_thinking
from cases.transcript import Reply
from tests.needs import shared


def test_every_recorded_reply_gets_its_verdict():
    recorded, given = [], []
    for block in yaml.load(shared("verdicts.yaml").read_text("utf-8"), yaml.BaseLoader):
        terms = [Term(**term) for term in block.get("terms", [])]
        for verdict, keys, text in block["rows"]:
            draft = Case(id="row", turns=[{"user": "Hello", **keys}])
            case = resolve(draft, SuiteDefaults(language=block.get("language", "none"), terms=terms))
            assert problems(case) == []
            context = context_after(Context(vocabulary_of(case)), case.turns[0])
            results = check_reply(case.turns[0].expect, Reply(text=split_thinking(text)[1]), context)
            assert [Result.model_validate(result.dump()) for result in results] == list(results)
            verdicts = {result.verdict for result in results}
            recorded.append((keys, text, verdict))
            given.append((keys, text, "pass" if verdicts == {"pass"} else min(verdicts)))
    assert recorded
    assert given == recorded
