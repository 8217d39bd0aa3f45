"""The target file, and keys that stand in a body."""

from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps

from cases.formats.errors import FormatError
from runs.models import TargetSnapshot
from runs.targets.base import Secrets
from runs.targets.body_keys import without_keys
from runs.targets.file.reading import TargetFile, read_target
from runs.targets.file.writing import write_target
from runs.targets.registry import open_client, parse_settings
from runs.targets.template import parse
from tests.support import making
from tests.support.asking import ask, error_of, refuse

KEY = "Zq7hW2pLm9Xc4Vb8"
URL = "https://bot.example.com"
ENVIRONMENT = {"BOT_URL": URL, "BOT_SECRET": f"{KEY}\n", "TENANT": 'A "B"', "X": KEY}
HTTP = ("protocol: http", "url: ${BOT_URL}/chat")


def read(*lines, folder=Path()):
    text = "convlab: 1\ntarget:\n" + "".join(f"  {line}\n" for line in lines)
    return read_target(text.encode(), folder / "bot.yaml", ENVIRONMENT)


def with_body(body):
    return parse_settings({"protocol": "http", "url": URL, "body": body})


def test_the_keys_are_those_of_the_form():
    file = read(
        *HTTP,
        "timeout: 5",
        "memory: History",
        "side_effects: true",
        "concurrency: 3",
        "reply_path:",
        "headers: {X-Version: 2.10}",
        'body: {messages: "{{messages}}", top: 3, stream: false, version: "3"}',
        "proxy: http://me:p%40ss@proxy.example.com:3128",
        'oauth: {token_url: "${BOT_URL}/token", client_id: 17, client_secret: "${BOT_SECRET}"}',
    )
    settings = file.settings
    assert (file.name, file.concurrency, settings.timeout, settings.side_effects) == (
        "bot.example.com",
        3,
        5,
        True,
    )
    assert parse(settings.body) == {"messages": "{{messages}}", "top": 3, "stream": False, "version": "3"}
    assert (settings.headers, settings.oauth.client_id) == ({"X-Version": "2.10"}, "17")
    assert settings.proxy == "http://proxy.example.com:3128"
    assert file.secrets == Secrets(client_secret=KEY, proxy_login="me:p@ss")


@pytest.mark.parametrize(
    "body", ['{m: "{{messages}}", t: "${TENANT} $${5}"}', """'{"m": {{messages}}, "t": "${TENANT} $${5}"}'"""]
)
def test_a_value_from_the_environment_is_data_in_the_body(body):
    assert parse(read(*HTTP, f"body: {body}").settings.body)["t"] == 'A "B" ${5}'


@pytest.mark.parametrize(
    "line",
    [
        "url: ${BOT_URL}/chat?key=${X}",
        "url: ${BOT_URL}/${BOT_SECRET}/chat",
        "key: ${X}",
        'headers: {Authorization: "Bearer ${X}"}',
        'headers: {X-Bot: "${BOT_SECRET}"}',
        f"headers: {{X-Api-Key: {KEY}}}",
        'secret_headers: {X-Bot: "${X}"}',
        'body: {m: "{{messages}}", auth: {apiKey: "${X}"}}',
        """body: '{"m": {{messages}}, "token": "${X}"}'""",
        f'body: {{m: "{{{{messages}}}}", api_key: {KEY}}}',
        'before: {url: "${BOT_URL}/in", body: {password: "${X}"}}',
        f'after: {{url: "${{BOT_URL}}/out", headers: {{Authorization: {KEY}}}}}',
    ],
)
def test_a_secret_is_not_among_what_a_run_records(line):
    file = read(*HTTP[: 1 if line.startswith("url") else 2], line)
    assert KEY not in file.settings.model_dump_json()
    assert KEY in file.secrets.model_dump_json()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("key: ${UNSET}", "line 5: The environment variable UNSET is not set."),
        ("key: ${X:-none}", "Write ${NAME} for an environment variable"),
        (
            "reply_pth: text",
            "line 5: “reply_pth” is not a setting of this target. Did you mean “reply_path”?",
        ),
        ("model: m", "It needs “protocol: openai”"),
        ("reply_path: a..b", "reply_path: This is not a path"),
        ("memory: ours", "must be 'history', 'our_id'"),
        ("body: {text: hello}", "line 5: The body needs {{message}}"),
        ("body: {text: {{message}}}", "Put the text in quotes"),
        ('body: {m: "{{messages}}", k: "{{secret.k}}"}', "secret value “k”"),
        ('oauth: {token_url: "${BOT_URL}", client_id: a}', "needs a “client_secret”"),
        ('before: {url: "${BOT_URL}", sesion_path: id}', "Did you mean “session_path”?"),
        ("before: ${X}", "“before” must hold keys with values"),
        ("secret_headers: ${X}", "“secret_headers” must hold keys with values"),
        ("ca_certificate: missing.pem", "neither PEM text nor the path of a file"),
        ("concurrency: 0", "concurrency"),
    ],
)
def test_a_fault_is_named_with_its_place_and_no_secret(line, message):
    with pytest.raises(FormatError) as caught:
        read(*HTTP, line)
    assert message in str(caught.value)
    assert str(caught.value).startswith("bot.yaml")
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("text", ["", "[1]", "convlab: 1\ncases: []", "convlab: 2\ntarget: {url: x}"])
def test_another_kind_of_file_is_refused(text):
    with pytest.raises(FormatError, match="convlab: 1"):
        read_target(text.encode(), Path("bot.yaml"), {})


@pytest.mark.parametrize(
    "settings",
    [
        {
            "url": URL,
            "model": "7",
            "system_prompt": " Say ${price}.\n",
            "params": {"stop": "1", "top_p": 0.5},
        },
        {
            "protocol": "http",
            "url": URL,
            "body": '{\n  "m": {{messages}},\n  "k": "{{secret.k}}", "cost": "$${a}"\n}',
            "fields": {"true": "a.b"},
            "oauth": {"token_url": URL, "client_id": "0017"},
            "after": {"url": URL, "method": "DELETE"},
            "side_effects": True,
        },
        {"preset": "anthropic", "url": URL, "model": "m"},
    ],
    ids=["openai", "http", "preset"],
)
def test_a_written_file_has_no_secret_and_reads_back_the_same(settings):
    settings = parse_settings(settings)
    secrets = Secrets(
        key=KEY,
        headers={"X-Team": KEY},
        values=dict.fromkeys(settings.secrets_needed, KEY),
        client_secret=KEY if settings.oauth else "",
    )
    target = TargetFile("Büro 2", settings, secrets, 4, 90)
    text, variables = write_target(target)
    assert KEY not in text
    assert "key: ${BURO_2_KEY}" in text
    assert read_target(text.encode(), Path("bot.yaml"), dict.fromkeys(variables, KEY)) == target


@pytest.mark.parametrize(
    ("name", "value", "is_secret"),
    [
        ("api_key", "abc", True),
        ("accessToken", "abc", True),
        ("password", 'a"b\\c', True),
        ("token", KEY, True),
        ("value", "sk-proj-abcdefghijklmnop", True),
        ("whatever", "the-stored-key", True),
        ("sort_key", "relevance", False),
        ("key", "faq", False),
        ("api_key", "{{key}}", False),
        ("assistant_id", "asst_Zq7hW2pLm9Xc4Vb8", False),
    ],
)
def test_a_key_in_a_body_becomes_a_secret_value(name, value, is_secret):
    given = with_body({"m": "{{messages}}", "inner": {name: value}})
    settings, secrets = without_keys(given, Secrets(key="the-stored-key"))
    assert secrets.values == ({name: value} if is_secret else {})
    assert parse(settings.body)["inner"][name] == (f"{{{{secret.{name}}}}}" if is_secret else value)
    assert without_keys(settings, secrets) == (settings, secrets)


@pytest.mark.parametrize("kind", ["model: m", "preset: anthropic\n  model: m"])
@pytest.mark.parametrize("written", [KEY, '"${X}"'])
async def test_a_key_among_the_parameters_is_sent_and_not_recorded(chat_server, kind, written):
    server = chat_server(lambda body: refuse(400, f"Not {KEY}"))
    file = read(kind, f"url: {server.url}", f"params: {{search: {{api_key: {written}}}}}")
    client = open_client(file.settings, file.secrets)
    error = await error_of(ask(client, "{{secret.X}} {{secret.api_key}}"))
    await client.close()
    assert server.requests[0]["search"] == {"api_key": KEY}
    assert KEY not in str([file.settings, error, server.requests[0]["messages"]])


def test_an_unknown_preset_is_named_with_those_that_there_are():
    with pytest.raises(FormatError, match=r"line 3: There is no preset called “raza”.*rasa"):
        read("preset: raza", "url: ${BOT_URL}")


def test_two_keys_of_one_name_stay_apart():
    body = {
        "m": "{{messages}}",
        "a": {"secret": "{{secret.secret}}"},
        "b": [{"secret": "2"}, {"secret": "3"}],
    }
    _, secrets = without_keys(with_body(body), Secrets(values={"secret": "1"}))
    assert sorted(secrets.values.values()) == ["1", "2", "3"]


@pytest.mark.django_db
def test_an_upgrade_seals_the_keys_in_stored_bodies():
    target = making.target(URL)
    target.settings = with_body({"m": "{{messages}}", "api_key": KEY}).recorded()
    target.save()
    snapshot = target.snapshot()
    import_module("runs.migrations.0008_keys_in_bodies_are_secrets").seal_keys(apps, None)
    target.refresh_from_db()
    assert target.secrets() == Secrets(values={"api_key": KEY})
    assert KEY not in str([target.settings, *TargetSnapshot.objects.values()])
    assert TargetSnapshot.objects.get(digest=snapshot.digest).settings_value() == target.settings_value()


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("settings", "digest"),
    [
        ({"url": URL, "model": "m"}, "9e5aef9f908cab4cd91e6ec1e0dd17359e4a7ec93da03b64d8986693975fa046"),
        (
            {"protocol": "http", "url": URL, "reply_path": "text"},
            "ea6162ec8553bf5a98f0012d8798408f07e7719bcfe99dbf74527523ed6c69c8",
        ),
    ],
    ids=["openai", "http"],
)
def test_a_target_of_the_first_release_keeps_its_digest(settings, digest):
    assert TargetSnapshot.of("Bot", parse_settings(settings)).digest == digest
