import pytest

from cases.thinking import split_thinking


@pytest.mark.parametrize(
    ("text", "thinking", "reply"),
    [
        ("  Plain.\n", "", "  Plain.\n"),
        ("<think>\nHm.\n</think>\n\nYes.", "Hm.", "Yes."),
        ("<think></think>Yes.", "", "Yes."),
        ("<think>Never closed", "Never closed", ""),
        ("Never opened</think>Yes.", "Never opened", "Yes."),
        ("<THINK>a</THINK>One. <think>b <think> c</think>Two.", "a\n\nb <think> c", "One. Two."),
        ("Models write `<think>` first.", "", "Models write `<think>` first."),
        ("<think>a</think>```json\n1\n```", "a", "```json\n1\n```"),
        ('<think>{"pass": true}</think>{"pass": false}', '{"pass": true}', '{"pass": false}'),
    ],
)
def test_thinking_is_kept_apart_from_the_reply(text, thinking, reply):
    assert split_thinking(text) == (thinking, reply)
