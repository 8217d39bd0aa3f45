from runs.engine.breaker import Breaker
from runs.targets import reasons
from runs.targets.base import TargetError

DOWN = TargetError(reasons.unreachable(host="localhost"), down=True)


def test_it_trips_on_three_in_a_row_and_stays_tripped():
    breaker = Breaker()
    for _ in range(3):
        breaker.down(DOWN)
    breaker.replied()
    assert breaker.reason == DOWN.reason


def test_replies_in_between_keep_the_run_going():
    breaker = Breaker()
    for _ in range(5):
        breaker.down(DOWN)
        breaker.down(DOWN)
        breaker.replied()
    assert breaker.reason is None
