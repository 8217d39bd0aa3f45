"""The targets of a command line, as a stored run records them."""

import argparse

from convlab.commands.target_options import Endpoint, overridden
from runs.models import TargetSnapshot
from runs.services.lookup import target_named
from runs.targets.base import Secrets


def assistant_of(args: argparse.Namespace, own: Endpoint | None) -> tuple[TargetSnapshot, int]:
    """The command line's own or else `--target`, and how many conversations it gets at once."""
    if own:
        return snapshot_of(own), args.concurrency or own.concurrency
    target = target_named(args.target)
    snapshot = TargetSnapshot.of(target.name, overridden(target.settings_value(), args), target)
    return snapshot, args.concurrency or target.concurrency


def snapshot_of(endpoint: Endpoint) -> TargetSnapshot:
    return TargetSnapshot.of(endpoint.name, endpoint.settings)


def secrets_of(endpoint: Endpoint | None) -> Secrets:
    return endpoint.secrets if endpoint else Secrets()
