"""A stored target for a gate on files."""

import argparse

from convlab.commands import UsageError
from convlab.commands.target_options import Endpoint, overridden
from convlab.startup import start_django


def endpoint_named(args: argparse.Namespace) -> Endpoint:
    start_django()
    from runs import reasons
    from runs.encryption import Unreadable
    from runs.services.lookup import target_named
    from runs.services.start_run import CannotStart

    try:
        target = target_named(args.target)
        secrets = target.secrets()
    except CannotStart as error:
        raise UsageError(str(error)) from None
    except Unreadable:
        raise UsageError(str(reasons.KEY_UNREADABLE(target=args.target))) from None
    settings = overridden(target.settings_value(), args)
    return Endpoint(settings, secrets, target.name, target.concurrency, target.requests_per_minute)
