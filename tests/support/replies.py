"""Playing a script against replies that a test lists."""

from cases.transcript import Reply
from runs.engine.play import play
from runs.engine.scripted import ScriptedUser


class ListedSession:
    """Answers with the next text, or raises it if it is an error, and keeps what it was sent."""

    def __init__(self, *replies):
        self._replies = iter(replies)
        self.sent = []

    async def send(self, history, user, tool_results):
        self.sent.append([*(text for turn in history for text in (turn.user, turn.reply.text)), user])
        reply = next(self._replies)
        if isinstance(reply, Exception):
            raise reply
        return Reply(text=reply)


async def play_against(case, *replies, wording=0, **options):
    return await play(ScriptedUser(case, wording), ListedSession(*replies), **options)
