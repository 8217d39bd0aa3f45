"""`python -m tests.support.call MODULE.FUNCTION ARGUMENTS` calls a function with Django and the database up.

The arguments are a JSON list, and the result is printed as JSON.
"""

import json
import pkgutil
import sys


def command_for(function, *arguments):
    """A caller that has no Django itself gives the function's dotted name."""
    name = function if isinstance(function, str) else f"{function.__module__}.{function.__name__}"
    return [sys.executable, "-m", __name__, name, json.dumps(arguments)]


if __name__ == "__main__":
    from convlab.startup import start_django

    start_django()
    print(json.dumps(pkgutil.resolve_name(sys.argv[1])(*json.loads(sys.argv[2]))))
