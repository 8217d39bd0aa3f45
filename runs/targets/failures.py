"""What a failed request means: whether to ask again, and whether the target is down."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Self

from cases.reasons import Reason
from cases.transcript import Usage
from runs.targets import reasons
from runs.targets.base import TargetError
from runs.targets.data import loads
from runs.targets.redaction import Redactor

LONGEST_WAIT = 120  # Seconds. A server that asks for more will not be back within a run.

_SPENT = re.compile(
    r"insufficient_quota|exceeded your current quota|billing_hard_limit|credit balance is too low", re.I
)
# Gemini has the same words for a limit that lifts within the minute.
_SHORT_QUOTA = re.compile(r"Per(Minute|Second)|retryDelay")
_LONG_QUOTA = re.compile(r"Per(Day|Month)")
_FLAGGED = re.compile(r"flagged|moderation|guardrail|content[_ ](policy|filter)|prompt injection", re.I)
_DELAY = re.compile(
    r"""(?:retryDelay[\\"':\s]+|(?:retry|try again) (?:in|after) )"""
    r"(?:(\d{1,4})h)?(?:(\d{1,4})m(?!s))?(\d{1,6}(?:\.\d+)?) ?(ms|s)",
    re.I,
)
_BAD_KEY = re.compile(
    r"invalid[_ ]api[_ ]key|api[_ ]key[_ ](is )?(not valid|invalid)|incorrect api key", re.I
)
_NO_MODEL = re.compile(
    r"model_not_found|DeploymentNotFound|(unknown|invalid|no such) model"
    r"|\bmodel\b[^\n]{0,120}(not found|does not exist)",
    re.I,
)


@dataclass(frozen=True, slots=True, repr=False)
class Answer:
    """What came back. It may echo secrets."""

    status: int
    headers: Mapping[str, str]
    text: str
    cookies: Mapping[str, str]


class Failure(TargetError):
    """One try that failed."""

    def __init__(
        self,
        reason: Reason,
        *,
        down: bool = False,
        passing: bool = False,
        delivered: bool = True,
        wait: float = 0,
        answer: Answer | None = None,
    ) -> None:
        super().__init__(reason, down=down)
        self.passing = passing  # Another try may succeed.
        self.delivered = delivered  # False only where the server surely never saw the request.
        self.wait = wait
        self.answer = answer

    def explained(self, outer: Callable[..., Reason]) -> Self:
        """The same failure, with its reason as the cause of another."""
        self.reason = outer(cause=self.reason)
        return self


@contextmanager
def paid(usage: Usage) -> Iterator[None]:
    """A failure inside this block has cost this much more, which counts towards a run's cap."""
    try:
        yield
    except Failure as failure:
        failure.usage += usage
        raise


def refusal(answer: Answer, redactor: Redactor) -> Failure:
    """The meaning of a status other than success."""
    status = answer.status
    if status < 400:
        location = redactor.excerpt(answer.headers.get("Location", ""))
        return Failure(reasons.redirected(status=status, location=location), down=True, answer=answer)
    detail = redactor.excerpt(complaint(answer.text)) or "–"
    body = answer.text[:8000]
    if status == 403 and _FLAGGED.search(body):  # The next message may well be taken.
        return Failure(reasons.input_refused(status=status, detail=detail), answer=answer)
    if status == 407:
        return Failure(reasons.proxy_refused(status=status), down=True, answer=answer)
    # OpenRouter's 402 may only mean that too much is on its way at once, and then it says when to return.
    busy = status == 402 and retry_after(answer.headers) > 0
    if not busy and (lasting := _lasting(status, body)):
        return Failure(lasting(status=status, detail=detail), down=True, answer=answer)
    passing = busy or status in (408, 429) or status >= 500
    wait = (retry_after(answer.headers) or delay_in(body)) if passing else 0
    if wait > LONGEST_WAIT:
        return Failure(reasons.long_wait(status=status, seconds=round(wait)), down=True, answer=answer)
    return Failure(
        reasons.http_error(status=status, detail=detail),
        down=status in (502, 503),  # A gateway with nothing behind it.
        passing=passing,
        wait=wait,
        answer=answer,
    )


def _lasting(status: int, body: str) -> Callable[..., Reason] | None:
    if status == 429 and _SHORT_QUOTA.search(body) and not _LONG_QUOTA.search(body):
        return None
    if status == 402 or (status in (400, 403, 429) and _SPENT.search(body)):
        return reasons.no_quota
    if status == 401 or (status == 400 and _BAD_KEY.search(body)):
        return reasons.bad_key
    if status in (400, 404) and _NO_MODEL.search(complaint(body) if status == 400 else body):
        return reasons.unknown_model
    return {403: reasons.forbidden, 404: reasons.wrong_path, 405: reasons.wrong_path}.get(status)


def complaint(body: str) -> str:
    """The sentence in an error's body, wherever this kind of server puts it."""
    try:
        return _sentence(loads(body)) or body
    except ValueError:
        title = re.search(r"<title>([^<]+)</title>", body[:4000], re.I)
        return title[1] if title else body


def _sentence(data: Any, depth: int = 4) -> str:
    if isinstance(data, str):
        return data
    if depth and isinstance(data, list):
        return "; ".join(filter(None, (_sentence(item, depth - 1) for item in data[:10])))
    if not (depth and isinstance(data, dict)):
        return ""
    if isinstance(data.get("loc"), list) and "msg" in data:  # FastAPI names the field apart.
        return f"{'.'.join(map(str, data['loc']))}: {data['msg']}"
    places = ("message", "error_description", "error", "errorText", "detail")
    sentence = next(filter(None, (_sentence(data.get(key), depth - 1) for key in places)), "")
    # OpenRouter says only that its provider failed, and puts that provider's own answer beside it.
    raw = metadata.get("raw") if isinstance(metadata := data.get("metadata"), dict) else None
    if isinstance(raw, str):
        with suppress(ValueError):
            raw = _sentence(loads(raw), depth) or raw
    return ": ".join(filter(None, (sentence, _sentence(raw, depth - 1))))


def delay_in(body: str) -> float:
    """The seconds that an error's body asks us to wait, as Gemini, Groq and Azure say it; else 0."""
    delays = (
        3600 * int(hours or 0) + 60 * int(minutes or 0) + float(rest) / (1000 if unit == "ms" else 1)
        for hours, minutes, rest, unit in _DELAY.findall(body)
    )
    return max(delays, default=0)


def retry_after(headers: Mapping[str, str]) -> float:
    """The seconds that a server asks us to wait, as a number or a date; 0 if it does not say."""
    for name, unit in (("retry-after-ms", 0.001), ("Retry-After", 1)):
        if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", value := headers.get(name, "").strip()):
            return float(value) * unit
    try:
        moment = parsedate_to_datetime(headers.get("Retry-After", ""))
    except (ValueError, OverflowError):
        return 0
    return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
