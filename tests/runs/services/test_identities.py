import pytest

from cases.formats.masking import Masker
from cases.transcript import Exchange, Reply, Transcript
from convlab.privacy.purge import purge
from runs.services.transcripts import arrival, store, transcripts_of
from tests.support import making

pytestmark = pytest.mark.django_db


def call_back(number, **more):
    return Transcript(exchanges=[Exchange(user=f"Call me at {number}", reply=Reply(text="We will."))], **more)


def added(suite, transcripts, mask=True, keep=()):
    arrivals = [arrival(one, Masker((), keep), mask=mask, local_id=True) for one in transcripts]
    store(suite, arrivals, None)
    return [arriving.is_new for arriving in arrivals]


@pytest.mark.parametrize("id", ["", "1"])
def test_customers_who_say_the_same_stay_apart_and_are_known_again(id):
    suite = making.suite()
    customers = [call_back(f"0171 555012{digit}", outside_id=id) for digit in range(3)]
    assert added(suite, [*customers[:2], customers[0]]) == [True, True, False]
    assert added(suite, customers, mask=False) == [False, False, True]
    export = list(transcripts_of(suite))
    assert added(suite, export) == [False] * 3
    assert added(making.suite("Other"), export) == [True] * 3

    purge(suite.conversations.earliest("id"), [], making.person("admin"))
    assert added(suite, [customers[0], call_back("0171 5550129", outside_id=id)]) == [False, True]


def test_a_detail_in_the_instructions_tells_them_apart_too():
    customers = [call_back("noon", system=f"The user is {name}@example.org") for name in "ab"]
    assert added(making.suite(), customers) == [True, True]


def test_an_export_with_a_kept_number_is_known_again():
    suite = making.suite()
    added(suite, [call_back("0171 5550123 or 0171 5550124")], keep={"0171 5550124"})
    assert added(suite, transcripts_of(suite)) == [False]


def test_a_conversation_of_the_first_release_is_known_though_more_is_masked_now():
    suite, transcript = making.suite(), call_back("0171 5550123. Meine Kundennummer ist 48151623")
    added(suite, [transcript])
    suite.conversations.update(
        fingerprint="59dd7d4352c0e47863d815610542c8b03bbf960738831abe9e2a500d114d59c3", detail_prints=""
    )
    assert added(suite, [transcript]) == [False]
