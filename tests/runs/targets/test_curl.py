"""Reading cURL commands.

copied_as_curl.json holds two requests as Chrome's DevTools and Postman's code generator wrote them, and as
the quoting rules in the sources of Firefox, Safari and earlier versions give them. For cmd, browsers tear
an emoji in two or drop it, so the second request has none of theirs.
"""

import json
import random
from pathlib import Path

import jmespath
import pytest

from runs.targets.base import Secrets
from runs.targets.curl.calls import read_calls
from runs.targets.curl.setup import set_up
from runs.targets.registry import parse_settings

COPIED = json.loads(Path(__file__).with_name("copied_as_curl.json").read_text(encoding="utf-8"))
HOST = "https://bot.example.com"


def setup_from(text):
    return set_up(read_calls(text))


def posting(body, path="/chat", more=""):
    return setup_from(f"curl {HOST}{path} {more} -d '{json.dumps(body)}'")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("request_name", "tool"), [(name, tool) for name in COPIED for tool in COPIED[name]["commands"]]
)
def test_a_copied_command_gives_the_request_that_was_copied(request_name, tool, line_end):
    [call] = read_calls(COPIED[request_name]["commands"][tool].replace("\n", line_end))
    assert (call.method, call.json) == ("POST", COPIED[request_name]["body"])
    assert call.url.replace("%5B%5D", "[]") == f"{HOST}/api/chat?lang=de&tags[]=a%20b"
    assert call.headers == {
        "Content-Type": "application/json",
        "Authorization": "Bearer k$y/7Qw+Zp==",
        "Cookie": "a=1; b=%20x",
        "X-Team": '"support"',
    }


@pytest.mark.parametrize(
    "text",
    [
        f"""$ curl -sSXPOST {HOST}/chat --json '{{"text": "Hi"}}' | jq .answer""",
        f"""Here's how:\n```sh\ncurl -o a.txt \\ \n --url={HOST}/chat -d'{{"text":"Hi"}}'\n```\nIt's so.""",
        f"""BASE="{HOST}"\ncurl "$BASE/chat" -d @- <<'EOF'\n{{"text": "Hi"}}\nEOF""",
        f"""\ufeffC:\\Users\\me>curl.exe {HOST}/chat -d "{{\\"text\\": \\"Hi\\"}}" > out.txt""",
        f"""curl\u00a0{HOST}/chat -d ‘{{“text”: “Hi”}}’""",
        f"""curl {HOST}/chat \\ -H 'Accept: */*' \\ -d '{{"text": "Hi"}}' # on one line""",
        f"""curl {HOST}/chat\n  -d '{{"text": "Hi"}}'""",
    ],
)
def test_a_command_is_found_as_manuals_and_mails_have_it(text):
    [call] = read_calls(text)
    assert (call.method, call.url, call.json) == ("POST", f"{HOST}/chat", {"text": "Hi"})


def test_nothing_is_run_read_or_taken_from_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("BOT_KEY", "from-the-environment")
    (file := tmp_path / "held").write_text("X-Leak: from-the-file")
    made = tmp_path / "made"
    setup = setup_from(
        f"""curl {HOST}/chat -H @{file} -b {file} -K {file} --cert {file}:pw -o {made} """
        f"""-H "Api-Key: $BOT_KEY" -H "X-Run: $(touch {made}) `touch {made}`" """
        f"""-d '{{"text": "Hi"}}'; touch {made}"""
    )
    assert not made.exists()
    assert "from-the" not in str(vars(setup)) + setup.secrets.model_dump_json()
    assert any(str(file) in step and "opens no file" in step for step in setup.to_do)
    assert any("no real key" in step for step in setup.to_do)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no cURL command"),
        ('fetch("https://example.com")', "no cURL command"),
        ("curl -X POST", "no address"),
        ("curl http://[::1/chat", "no address"),
        (f'curl {HOST} -d \'{{"text": "Hi', "never closed"),
        (f"curl {HOST} -d '{{\"text\": }}'", "not valid JSON"),
        (f"curl {HOST} -d @body.json", "opens no file"),
        (f"curl {HOST} -d text=Hi", "only send JSON"),
        (f"curl {HOST} -F text=Hi", "only send JSON"),
        (f"curl -G {HOST} -d text=Hi", "needs a POST"),
        (f"curl {HOST}/token -d grant_type=password", "client_credentials"),
        (f"curl {HOST} -b $'a=1\\nX: 2' -d '{{\"text\": \"Hi\"}}'", "character that keys do not have"),
        ("curl " + "x" * 200_000, "too long"),
    ],
    ids=lambda value: value[:30],
)
def test_what_cannot_be_used_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        setup_from(text)


def test_a_damaged_command_is_read_or_refused_but_breaks_nothing():
    chance, read = random.Random(1), 0
    commands = [command for request in COPIED.values() for command in request["commands"].values()]
    for _ in range(1500):
        text = list(chance.choice([*commands, MANUAL]))
        for _ in range(chance.randint(1, 4)):
            text[chance.randrange(len(text))] = chance.choice(["", *"'\"\\^$\n{}[]:/@&-\0\ud800"])
        try:
            read += bool(setup_from("".join(text)).settings)
        except ValueError as error:
            assert type(error) is ValueError
            assert "7Qw" not in str(error)
    assert read > 300


MANUAL = f"""
1. Fetch a token. It's good for an hour.
TOKEN=$(curl -s {HOST}/oauth/token -u 'shop:s3cret/of+it' \\
  -d grant_type=client_credentials -d scope=chat%20read | jq -r .access_token)

2. Close it when you're done
curl -X DELETE {HOST}/v2/customers/C-17/sessions/SID -H "Authorization: Bearer $TOKEN"

curl {HOST}/v2/sessions -H "Authorization: Bearer $TOKEN" -H 'X-Channel: web' \\
  -d '{{"customerId": "C-17", "title": "My first chat"}}'
{{"id": "..."}}

curl {HOST}/v2/sessions/SID/messages -H "Authorization: Bearer $TOKEN" -H 'X-Customer: C-17' \\
  -H 'Idempotency-Key: 77' -d '{{"text": "Where is my order?", "id": "0b9e2f9c-5b7d-4c59-8a43-3d1f0a6e7c11"}}'
"""


@pytest.mark.parametrize(
    "id", ["s-81f3", "$SESSION_ID", "${SID}", "{id}", "{{sessionId}}", "<session-id>", ":id", "SESSION_ID"]
)
def test_the_calls_of_a_manual_become_one_target(id):
    setup = setup_from(MANUAL.replace("SID", id))
    bodies = {name: json.loads(setup.settings.pop(name)) for name in ("body", "before.body")}
    assert setup.settings | bodies == {
        "url": HOST + "/v2/sessions/{{session}}/messages",
        "memory": "their_id",
        "headers": {"X-Customer": "{{var.customer}}", "Idempotency-Key": "{{uuid}}"},
        "body": {"text": "{{message}}", "id": "{{uuid}}"},
        "oauth.token_url": f"{HOST}/oauth/token",
        "oauth.client_id": "shop",
        "oauth.scope": "chat read",
        "oauth.audience": "",
        "before.url": f"{HOST}/v2/sessions",
        "before.method": "POST",
        "before.headers": {"X-Channel": "web"},
        "before.body": {"customerId": "{{var.customer}}", "title": "My first chat"},
        "after.url": HOST + "/v2/customers/{{var.customer}}/sessions/{{session}}",
        "after.method": "DELETE",
        "after.headers": {},
        "after.body": "",
    }
    assert setup.secrets == Secrets(client_secret="s3cret/of+it")
    assert (setup.message, setup.variables, setup.to_do) == ("Where is my order?", {"customer": "C-17"}, [])


@pytest.mark.parametrize(
    "login",
    [
        "-H 'Authorization: Basic c2hvcDphJTJGYg==' -d grant_type=client_credentials",
        "--data-urlencode client_id=shop --data-urlencode 'client_secret=a/b'",
        """-d '{"client_id": "shop", "client_secret": "a/b", "grant_type": "client_credentials"}'""",
    ],
)
def test_the_client_is_found_however_it_signs_in(login):
    setup = setup_from(f"curl {HOST}/token {login}")
    assert (setup.settings["oauth.client_id"], setup.secrets.client_secret) == ("shop", "a/b")


def test_every_secret_leaves_the_settings():
    setup = posting(
        {"question": "Hi", "auth": {"accessToken": "hush-1"}, "max_tokens": 9},
        "/chat?apiKey=hush-2",
        "-H 'Ocp-Apim-Subscription-Key: hush-3' -H 'Authorization: Bearer hush-4' -b 'login=hush-5' "
        "-H 'Referer: https://bot.example.com/c/1?t=hush-6' -x http://me:hush-7@proxy.example.com:3128",
    )
    assert "hush" not in str([setup.settings, setup.calls, setup.to_do, setup.variables])
    assert setup.secrets == Secrets(
        key="hush-4",
        headers={"Cookie": "login=hush-5"},
        values={"ocp_apim_subscription_key": "hush-3", "api_key": "hush-2", "access_token": "hush-1"},
        proxy_login="me:hush-7",
    )
    assert parse_settings(setup.kind | setup.settings).secrets_needed == set(setup.secrets.values)


USER = {"role": "user", "content": "Hi there"}
BOT = {"role": "assistant", "content": "Hello"}
SYSTEM = {"role": "system", "content": "Be brief."}


@pytest.mark.parametrize(
    ("sample", "template", "memory"),
    [
        (
            {"sender": "u1", "message": "Hi there"},
            {"sender": "{{session}}", "message": "{{message}}"},
            "our_id",
        ),
        (
            {"query": "Hi there", "conversation_id": "", "user": "abc"},
            {"query": "{{message}}", "conversation_id": "{{session}}", "user": "abc"},
            "their_id",
        ),
        (
            {"chatInput": "Hi there", "session": {"id": 7}, "kundennummer": 4711},
            {"chatInput": "{{message}}", "session": {"id": "{{session}}"}, "kundennummer": "{{var.kunde}}"},
            "our_id",
        ),
        ({"messages": [SYSTEM, USER, BOT, USER]}, {"messages": [SYSTEM, "{{messages}}"]}, "history"),
        (
            {"question": "Hi there", "chat_history": []},
            {"question": "{{message}}", "chat_history": "{{history}}"},
            "history",
        ),
        (
            {"system_prompt": "Be brief, be kind.", "anliegen": "Hi there"},
            {"system_prompt": "Be brief, be kind.", "anliegen": "{{message}}"},
            "cookie",
        ),
        (
            {"query": "mutation { ask }", "variables": {"text": "Hi there"}},
            {"query": "mutation { ask }", "variables": {"text": "{{message}}"}},
            "cookie",
        ),
    ],
)
def test_the_sample_values_become_placeholders(sample, template, memory):
    setup = posting(sample)
    assert (json.loads(setup.settings["body"]), setup.settings["memory"]) == (template, memory)
    assert setup.message == "Hi there"
    assert parse_settings(setup.kind | setup.settings | {"session_path": "id"}).memory == memory


@pytest.mark.parametrize(
    "turns",
    [
        [{"from": "human", "text": "Hi"}, {"from": "bot", "text": "Hello"}],
        [{"role": "user", "parts": [{"text": "Hi"}]}, {"role": "model", "parts": [{"text": "Hello"}]}],
    ],
)
def test_the_history_keeps_the_shape_of_the_sample(turns):
    shape = posting({"turns": [*turns, turns[0]]}).settings["message_shape"]
    ours = [{"role": "user", "content": "Hi"}, BOT]
    assert [jmespath.search(shape, message) for message in ours] == turns


def test_a_server_that_holds_the_thread_gets_only_the_new_message():
    setup = posting({"input": {"messages": [USER]}}, "/threads/t-1/runs/wait")
    assert json.loads(setup.settings["body"])["input"]["messages"] == [USER | {"content": "{{message}}"}]


def test_a_second_message_with_an_id_shows_that_the_server_gives_it():
    setup = setup_from(
        f"""curl {HOST}/chat -d '{{"text": "Hi"}}' && """
        f"""curl {HOST}/chat -d '{{"text": "And?", "thread": "t1"}}'"""
    )
    assert setup.settings["memory"] == "their_id"


def test_a_plain_call_of_a_model_becomes_an_openai_target():
    body = {"model": "small", "messages": [SYSTEM, USER], "temperature": 0}
    setup = posting(body, "/v1/chat/completions", "-H 'Authorization: Bearer hush'")
    assert parse_settings(setup.kind | setup.settings).dump() == {
        "url": f"{HOST}/v1",
        "model": "small",
        "system_prompt": "Be brief.",
        "params": {"temperature": 0},
    }
    assert setup.secrets == Secrets(key="hush")


@pytest.mark.parametrize(
    ("preset", "path", "body"),
    [
        ("ag-ui", "/agent", {"threadId": "t", "runId": "r", "messages": [USER | {"id": "m"}], "tools": []}),
        ("vercel-ai", "/api/chat", {"id": "x", "messages": [{"role": "user", "parts": [{"text": "Hi"}]}]}),
        ("a2a", "/", {"method": "message/send", "params": {"message": {"parts": [{"text": "Hi"}]}}}),
        ("dify", "/v1/chat-messages", {"inputs": {"customer": "C-17"}, "query": "Hi", "user": "me"}),
    ],
)
def test_a_call_of_a_known_protocol_gets_its_preset(preset, path, body):
    setup = posting(body, path)
    settings = parse_settings(setup.kind | setup.settings)
    assert (settings.preset, settings.message_shape) == (preset, "")
    assert "session" in settings.placeholders


def test_what_was_left_out_is_said():
    setup = setup_from(
        f"""curl {HOST}/health\ncurl {HOST}/token -u a:b -d 'grant_type=client_credentials&resource=r'
        curl $BASE/chat -k -d '{{"text": "Hi"}}'"""
    )
    for words in ("/health", "without resource", "server’s name", "certificate"):
        assert any(words in step for step in setup.to_do)


def test_a_reference_of_our_own_is_not_taken_for_the_session_id():
    setup = setup_from(
        f"""curl {HOST}/bots/<BOT_ID>/sessions -d '{{"externalSessionKey": "<RANDOM_UUID>"}}'
        curl {HOST}/sessions/<SESSION_ID>/messages -d '{{"message": {{"type": "Text", "text": "Hi"}}}}'"""
    )
    assert json.loads(setup.settings["before.body"]) == {"externalSessionKey": "{{uuid}}"}
    assert setup.settings["memory"] == "their_id"
    assert any("leaves bot_id open" in step for step in setup.to_do)


def test_a_session_that_the_caller_names_gets_an_id_of_ours():
    setup = setup_from(
        f"""curl -X POST {HOST}/sessions/s_123 -H "Authorization: Bearer $(login --print)"
        curl {HOST}/run -d '{{"sessionId": "s_123", "text": "Hi"}}'"""
    )
    assert (setup.settings["before.url"], setup.settings["memory"]) == (
        HOST + "/sessions/{{session}}",
        "our_id",
    )
    assert setup.secrets == Secrets()
