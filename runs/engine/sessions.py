"""Playing a conversation in a session that is opened first, and closed whatever happens."""

from typing import Any

from runs.engine.play import UserSide, play
from runs.engine.played import Played
from runs.targets.base import ClientSession


async def play_in_session(user: UserSide, session: ClientSession, **options: Any) -> Played:
    """Takes the options of `play`. A session that does not open makes the first turn an error."""
    try:
        await session.open()
        played = await play(user, session, variables=session.variables, **options)
    finally:
        await session.close()
    return played.model_copy(update={"warning": session.warning}) if session.warning else played
