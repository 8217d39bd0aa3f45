import pytest

from cases.formats.chats.dialogue import Message, transcript_of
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
        *[
            (f"{opening}Maybe S-110.{closing}I cannot say.", "Maybe S-110.", "I cannot say.")
            for opening, closing in [
                ("<thinking>", "</thinking>"),
                ("<thought>", "</thought>"),
                ('<Reasoning effort="low">', "</Reasoning>"),
                ("[THINK]", "[/THINK]"),
                ("◁think▷", "◁/think▷"),
                ('<details type="reasoning" done="true" duration="2">', "</details>"),
                ("", "</thinking>"),
            ]
        ],
        ("<thinking>a <thought>b</thought> c</thinking>Yes.", "a <thought>b</thought> c", "Yes."),
        ("<thinking>Never closed", "Never closed", ""),
        ("Fill in <reasoning> and take S-510.", "", "Fill in <reasoning> and take S-510."),
        ("```xml\n<reasoning>a</reasoning>\n```", "", "```xml\n<reasoning>a</reasoning>\n```"),
    ],
)
def test_thinking_is_kept_apart_from_the_reply(text, thinking, reply):
    assert split_thinking(text) == (thinking, reply)


def test_an_imported_reply_is_told_from_its_thinking():
    messages = [Message("user", "Which?"), Message("assistant", "<thinking>S-110?</thinking>I cannot say.")]
    reply = transcript_of(messages).exchanges[0].reply
    assert (reply.thinking, reply.text) == ("S-110?", "I cannot say.")
