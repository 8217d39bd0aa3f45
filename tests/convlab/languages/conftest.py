import pytest
from django.utils import translation


@pytest.fixture(autouse=True)
def _english_afterwards():
    """A request leaves its language active in the thread."""
    yield
    translation.deactivate()
