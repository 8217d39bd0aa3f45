"""The options that name an assistant, a judge or a simulated user's model."""

import argparse
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import ValidationError

from cases.formats.errors import FormatError
from convlab.commands import UsageError
from convlab.commands.arguments import amount, positive_amount, whole_number
from convlab.commands.files import read_file
from convlab.terminal import harmless
from runs.targets.base import Secrets, Settings
from runs.targets.registry import parse_settings

DEFAULT_CONCURRENCY = 8

Role = Literal["judge", "user"]

_ROLES = {"judge": "the judge", "user": "the simulated user"}
_OWN_ADDRESS = ("base_url", "model", "system_prompt", "param")
_OVERRIDES = ("timeout", "retries", "price_in", "price_out")


@dataclass(frozen=True, slots=True)
class Endpoint:
    settings: Settings
    secrets: Secrets
    name: str = ""
    concurrency: int = DEFAULT_CONCURRENCY
    per_minute: int | None = None


def add_target_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "the assistant",
        "A stored target, a target file, or an OpenAI-compatible server whose key is in OPENAI_API_KEY.",
    ).add_argument
    add("--target", metavar="NAME", help="a target that was set up in the web app")
    add("--target-file", metavar="FILE", type=Path, help="a target as YAML, such as export --target writes")
    add("--base-url", metavar="URL", help="such as http://localhost:11434/v1")
    add("--model", metavar="M", help="the model to ask at that address")
    add("--system-prompt", metavar="FILE", type=Path, help="a file that holds the system prompt")
    add("--param", metavar="KEY=VALUE", action="append", help="sent with each request; may be repeated")
    add(
        "--concurrency",
        metavar="N",
        type=whole_number(1, 1000),
        help=f"conversations at once ({DEFAULT_CONCURRENCY}, or the target's own limit)",
    )
    add("--timeout", metavar="SECONDS", type=positive_amount, help="for each try (60)")
    add(
        "--retries",
        metavar="N",
        type=whole_number(0, 10),
        help="after a time-out, a lost connection, 408, 429 or 5xx (3)",
    )
    add("--price-in", metavar="PRICE", type=amount, help="of a million tokens sent")
    add("--price-out", metavar="PRICE", type=amount, help="of a million tokens received")
    add(
        "--allow-side-effects",
        action="store_true",
        help="diagnose or simulate without asking, on a target that really does things",
    )


def add_model_options(parser: argparse.ArgumentParser, role: Role) -> argparse._ArgumentGroup:
    group = parser.add_argument_group(
        _ROLES[role], f"An OpenAI-compatible server whose key is in {_key_variable(role)}."
    )
    add = group.add_argument
    add(f"--{role}-url", metavar="URL", help="its base URL")
    add(f"--{role}-model", metavar="M", help="the model to ask there")
    add(f"--{role}-param", metavar="KEY=VALUE", action="append", help="as --param, such as max_tokens=300")
    return group


def assistant_from(args: argparse.Namespace) -> Endpoint | None:
    """The assistant of --base-url or --target-file, or None where --target names a stored one."""
    if whole := given(args, "target", "target_file"):
        if extra := [*whole[1:], *given(args, *_OWN_ADDRESS)]:
            raise UsageError(f"{extra[0]} does not go with {whole[0]}, which has its own settings.")
        return _from_file(args) if args.target_file else None
    if not (args.base_url and args.model):
        raise UsageError(
            "Name the assistant: --base-url URL with --model M, --target-file FILE or --target NAME."
        )
    data = {
        "url": args.base_url,
        "model": args.model,
        "system_prompt": _system_prompt(args.system_prompt) if args.system_prompt else "",
        "params": _parameters(args, "param"),
    }
    return _endpoint(data | _values(args, *_OVERRIDES), "OPENAI_API_KEY", "the assistant")


def model_from(args: argparse.Namespace, role: Role) -> Endpoint | None:
    url, model = getattr(args, f"{role}_url"), getattr(args, f"{role}_model")
    params = _parameters(args, f"{role}_param")
    if url is None and model is None:
        if params:
            raise UsageError(f"--{role}-param needs --{role}-url and --{role}-model.")
        return None
    if not (url and model):
        raise UsageError(f"--{role}-url and --{role}-model go together.")
    data = {"url": url, "model": model, "params": params} | _values(args, "timeout", "retries")
    return _endpoint(data, _key_variable(role), _ROLES[role])


def overridden(settings: Settings, args: argparse.Namespace) -> Settings:
    """A target's own settings, with the time-out, retries and prices of the command line."""
    return _parsed(settings.model_dump(mode="json") | _values(args, *_OVERRIDES), "the assistant")


def confirm_side_effects(args: argparse.Namespace, name: str, settings: Settings) -> None:
    """Before a diagnosis or a simulation. Without a terminal to ask at, it takes the option."""
    if not settings.side_effects or args.allow_side_effects:
        return
    said = f"{name} really does things, such as cancelling orders, and may do so many times."
    if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        print(harmless(said), "Go on? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() in ("y", "yes"):
            return
        raise UsageError("Nothing was sent.")
    raise UsageError(f"{said} To go on, add --allow-side-effects.")


def given(args: argparse.Namespace, *names: str) -> list[str]:
    """Those of these options that were used, as they are typed."""
    return ["--" + name.replace("_", "-") for name in _values(args, *names)]


def secret_from(variable: str) -> str:
    """A key or token from the environment, fit to stand in a header."""
    secret = os.environ.get(variable, "").strip()
    if not (secret.isascii() and secret.isprintable()):
        raise UsageError(f"{variable} holds a line break or another character that no key has.")
    return secret


def _values(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def _key_variable(role: Role) -> str:
    return f"CONVLAB_{role.upper()}_KEY"


def _from_file(args: argparse.Namespace) -> Endpoint:
    from runs.targets.file.reading import read_target

    try:
        file = read_target(read_file(args.target_file), args.target_file, os.environ)
    except FormatError as error:
        raise UsageError(str(error)) from None
    concurrency = file.concurrency or DEFAULT_CONCURRENCY
    return Endpoint(
        overridden(file.settings, args), file.secrets, file.name, concurrency, file.requests_per_minute
    )


def _endpoint(data: dict[str, Any], key_variable: str, who: str) -> Endpoint:
    settings = _parsed(data, who)
    host = urlsplit(settings.url).netloc.rpartition("@")[2]
    return Endpoint(settings, Secrets(key=secret_from(key_variable)), f"{data['model']} at {host}")


def _parsed(data: dict[str, Any], who: str) -> Settings:
    try:
        return parse_settings(data)
    except ValidationError as error:
        first = error.errors()[0]
        field = "".join(f" ({name})" for name in first["loc"][:1])
        message = first["msg"].removeprefix("Value error, ")
        raise UsageError(f"Cannot use the settings of {who}{field}: {message}") from None


def _system_prompt(path: Path) -> str:
    try:
        prompt = read_file(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"Cannot read {path}: save the system prompt as UTF-8.") from None
    if not prompt.strip():
        raise UsageError(f"{path} is empty. To test with no system prompt, leave out --system-prompt.")
    return prompt


def _parameters(args: argparse.Namespace, name: str) -> dict[str, Any]:
    return dict(_parameter(text, given(args, name)[0]) for text in getattr(args, name) or ())


def _parameter(text: str, option: str) -> tuple[str, Any]:
    """`temperature=0.2` is a number and `stop=["END"]` a list; what is not JSON is text."""
    key, equals, value = text.partition("=")
    if not (key.strip() and equals):
        raise UsageError(f"{option} takes KEY=VALUE, such as temperature=0, not {text!r}.")
    try:
        return key.strip(), json.loads(value, parse_constant=str)
    except ValueError:
        return key.strip(), value
