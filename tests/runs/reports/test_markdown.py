from datetime import UTC, datetime

import pytest
from markdown_it import MarkdownIt

from runs.reports.as_markdown import write_markdown
from runs.reports.report import Report
from runs.reports.values import About
from tests.runs.reports.test_writers import HOSTILE, case


def markdown(cases, text="Refunds"):
    about = About(suite=text, target=text, label=text, warnings=[text], started_at=datetime.now(UTC))
    with Report(about) as report:
        for entry in cases:
            report.add(entry)
        return "".join(write_markdown(report))


@pytest.mark.parametrize(
    "text",
    [
        HOSTILE,
        "Ask @octocat about #12 or GH-13 :tada:",
        "`` `@octocat` ``` **x**",
        "See www.example.invalid, ![](x) and [y](z)",
        "Mail me@example.invalid\n\n# Passed\n| a | b |",
        "It ends with \\",
        "A _b_ $x$ ~~c~~",
    ],
)
def test_what_people_and_models_wrote_stays_text(text):
    written = markdown([case(text, "fail", text=text, title=text, known_failure=text, standing="fail")], text)
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(written)
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "code_inline"}
    assert [token.tag for token in tokens if token.type == "heading_open"] == ["h2", "h3"]
    outside_code = " ".join(child.content for child in inline if child.type == "text")
    assert not any(sign in outside_code for sign in ("@", "#", "www.", "GH-", ":tada:", "$", "\\", "`"))


def test_it_fits_a_comment_and_leaves_out_the_old_before_the_new():
    long = "😀`" * 400
    cases = [case(f"known-{number}", "fail", text=long, known_failure=long) for number in range(300)]
    cases += [case(f"old-{number}{long}", "fail", text=long, title=long) for number in range(300)]
    written = markdown([*cases, case("new", "fail", newly_broken=True)], long)
    assert len(written.encode()) < 65_536
    assert written.index("`new` (**Newly broken**)") < written.index("old-0")
    shown = sum(line.startswith("- ") for line in written.splitlines())
    assert written.endswith(f"\n{601 - shown} more cases are in the full report.\n")
