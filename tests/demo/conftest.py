import pytest

from convlab.demo.server import serve
from convlab.demo.wording import LANGUAGES


@pytest.fixture(scope="module")
def stand_ins():
    server = serve(delay=0)
    yield server
    server.close()


@pytest.fixture(params=LANGUAGES)
def language(request):
    return request.param
