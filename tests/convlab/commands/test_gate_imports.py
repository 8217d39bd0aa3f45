import subprocess
import sys

from tests.support.gate import case, write_cases

LIBRARIES = {
    *("django", "celery", "psycopg", "cryptography", "oauthlib", "jmespath", "jsonpatch", "re2", "tantivy"),
    *("authlib", "babel", "text_to_num", "chardet", "openpyxl", "jinja2", "markdown_it", "encodings.cp932"),
}
OUR_OWN = {
    "cases.checks.natural",
    "convlab.sso",
    "runs.engine.judge",
    "runs.engine.simulated",
    "runs.engine.diagnosis.driver",
    "runs.targets.file",
    "runs.targets.http.client",
    "runs.targets.oauth",
    "runs.targets.presets",
}


def test_a_plain_gate_on_a_file_loads_nothing_that_it_does_not_use(chat_server, tmp_path):
    path = write_cases(tmp_path / "cases.yaml", case("price", expect=[{"mentions": "300 €"}]))
    arguments = ["gate", str(path), "--base-url", chat_server(lambda _: "300 €").url, "--model", "m"]
    program = (
        f"import sys; from convlab.cli import main; assert main({arguments!r}) == 0; print(*sys.modules)"
    )
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    loaded = set(ran.stdout.split())
    assert "openai" in loaded
    assert not loaded & {*LIBRARIES, *OUR_OWN, "openai.resources", "openai.types.responses.response"}


def test_a_plugin_has_the_whole_sdk_although_its_types_were_put_off(chat_server):
    program = f"""
import runs.targets.openai.sdk
import openai
from openai.types import Batch
from openai.types.responses import *

client = openai.OpenAI(base_url={chat_server(lambda _: "300 €").url!r}, api_key="none")
answer = client.chat.completions.create(model="m", messages=[{{"role": "user", "content": "Price?"}}])
assert isinstance(answer, openai.types.chat.ChatCompletion) and not hasattr(openai.types, "Nothing")
print(answer.choices[0].message.content[:3], Batch.__name__, Response.__name__)
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.stdout.split() == ["300", "Batch", "Response"], ran.stderr
