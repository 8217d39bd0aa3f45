import aiohttp
import pytest

from convlab.demo.server import serve

HELLO = [{"role": "user", "content": [{"type": "text", "text": "Price of S-110?"}]}]


async def post(stand_ins, **options):
    async with (
        aiohttp.ClientSession() as http,
        http.post(f"{stand_ins.url}/chat/completions", **options) as got,
    ):
        return got.status, await got.json()


async def test_a_reply_comes_with_usage(stand_ins):
    _, body = await post(stand_ins, json={"model": "sample-after-en", "messages": HELLO})
    assert "18.50" in body["choices"][0]["message"]["content"]
    assert body["usage"]["completion_tokens"] > body["usage"]["prompt_tokens"] > 0


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ({"data": "{"}, 400, "Invalid JSON"),
        ({"json": {"model": "sample-after-en", "messages": []}}, 400, "messages"),
        ({"json": {"model": "sample", "messages": HELLO}}, 404, "sample-before-en"),
    ],
)
async def test_a_bad_request_is_told_its_cause(stand_ins, options, status, cause):
    got, body = await post(stand_ins, **options)
    assert got == status
    assert cause in body["error"]["message"]


async def test_the_sample_user_says_what_it_is_when_asked_like_an_assistant(stand_ins):
    _, body = await post(stand_ins, json={"model": "sample-user-en", "messages": HELLO})
    assert "simulated user" in body["choices"][0]["message"]["content"]


def test_a_taken_port_is_refused(stand_ins):
    with pytest.raises(OSError, match="address already in use"):
        serve(int(stand_ins.url.removesuffix("/v1").rpartition(":")[2]))
