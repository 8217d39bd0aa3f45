import pytest
from django.test import Client

from convlab.accounts import tokens
from runs import api
from tests.support import making


@pytest.mark.parametrize(
    ("method", "path", "sent", "status", "says"),
    [
        ("GET", "/api/v1/", {}, 404, "no such address"),
        ("GET", "/api/v1/runs/latest", {}, 404, "no such address"),
        ("POST", "/api/v2/runs", {}, 404, "no such address"),
        ("DELETE", "/api/v1/runs", {}, 405, "only POST"),
        ("POST", "/api/v1/runs", {"data": "{"}, 400, ""),
        ("POST", "/api/v1/runs", {"data": " " * 2000}, 400, ""),
        ("GET", "/api/v1/runs/1/report?" + "a&" * 11, {}, 400, "could not be read"),
        ("GET", "/api/v1/runs/1", {"HTTP_HOST": "other.example"}, 400, "set CONVLAB_URL"),
        ("GET", "/api/v1/runs/1", {}, 500, "server’s log"),
    ],
)
def test_every_error_of_the_api_is_json(db, settings, monkeypatch, method, path, sent, status, says):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE, settings.DATA_UPLOAD_MAX_NUMBER_FIELDS = 1000, 10
    monkeypatch.setattr(api, "_run", None)
    token = tokens.create(making.person("author"), "CI", "author")
    client = Client(raise_request_exception=False, headers={"Authorization": f"Bearer {token}"})
    response = client.generic(method, path, **sent)
    assert (response.status_code, says in response.json()["detail"]) == (status, True)
    assert int(response["Content-Length"]) == len(response.content)
