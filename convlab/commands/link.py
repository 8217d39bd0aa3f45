"""`convlab link`: the way back in for an admin who has lost their password."""

import argparse

from django.conf import settings

from convlab import environment
from convlab.commands import UsageError
from convlab.home import address_file, home
from convlab.startup import start_django


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("username", metavar="USER", help="the person's user name")


def run(args: argparse.Namespace) -> int:
    start_django()
    from convlab.accounts import audit, events
    from convlab.accounts.links import new_link
    from convlab.accounts.models import User

    user = User.objects.filter(username__iexact=args.username, is_active=True).first()
    if user is None:
        where = (
            "DATABASE_URL" if environment.text("DATABASE_URL") else f"{home()}, which CONVLAB_HOME can change"
        )
        raise UsageError(f"No active person has the user name {args.username}. The database is in {where}.")
    audit.record(None, events.RESET(person=user.username), user)
    served = address_file().read_text() if address_file().exists() else "http://127.0.0.1:8000"
    print((settings.PUBLIC_URL or served) + new_link(user))
    return 0
