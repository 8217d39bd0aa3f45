import pytest

from convlab.demo.wording import LANGUAGES


@pytest.fixture(params=LANGUAGES)
def language(request):
    return request.param
