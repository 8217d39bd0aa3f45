"""The real settings, in a throw-away home. CONVLAB_TEST_DATABASE_URL runs the tests on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

_home = os.environ["CONVLAB_HOME"] = tempfile.mkdtemp(prefix="convlab-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
_OURS = "URL SECRET_KEY OLD_SECRET_KEY TOKEN TIME_ZONE LOG_FORMAT LOG_LEVEL WORKER_SLOTS LEASE_SECONDS"
for _name in ("REDIS_URL", "OPENAI_API_KEY", *(f"CONVLAB_{_part}" for _part in _OURS.split())):
    os.environ.pop(_name, None)
for _name in [_name for _name in os.environ if _name.startswith(("CONVLAB_OIDC_", "CONVLAB_PASSWORDS"))]:
    del os.environ[_name]
os.environ["DATABASE_URL"] = os.environ.get("CONVLAB_TEST_DATABASE_URL", "")

from convlab.settings import *  # noqa: E402, F403
from convlab.settings import DATABASES, MIDDLEWARE  # noqa: E402

MIDDLEWARE.insert(0, "tests.support.audit_watch.watch")
DATABASES["default"]["CONN_MAX_AGE"] = 0
if not os.environ.pop("DATABASE_URL"):
    # A file, as in real use: the worker's threads cannot share a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": f"{_home}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Else every test client scans the static files.
