"""Watches every request of every test: one that changes something must leave an audit event."""

import re

from django.db import connection

# Tables that say how work stands, and hold nobody's work.
PASSING = (
    *("django_session", "axes_", "accounts_token", "jobs_", "review_candidate"),
    *("runs_runsummary", "runs_runslice", "runs_versionsummary", "runs_targetsnapshot", "runs_installation"),
)
EXEMPT = {
    "sign_in": "The time of the last sign-in is no change.",
    "target_edit": "It writes every field, and logs those that differ.",
    "promotion_finish": "A refused freeze only asks the judge. Freezing and handing over are in the log.",
    "trial_stop": "It ends the person's own trial, whose start is in the log.",
    "promotion_prove": "It only asks the judge. A replay is in the log as a trial.",
}

_WRITE = re.compile(r'(?:INSERT(?: OR IGNORE)? INTO|UPDATE|DELETE FROM) "(\w+)"')

unaudited = []


class _Written:
    def __init__(self, table, written):
        self._table, self._written = table, written

    def __call__(self):
        self._written.add(self._table)


def watch(get_response):
    def middleware(request):
        written, audited = set(), []

        def note(execute, sql, params, many, context):
            result = execute(sql, params, many, context)
            if "accounts_auditevent" in sql:  # An hourly event may only be looked up.
                audited.append(sql)
            elif (write := _WRITE.match(sql)) and (context["cursor"].rowcount or sql.startswith("INSERT")):
                connection.on_commit(_Written(write[1], written))  # What is rolled back does not count.
            return result

        with connection.execute_wrapper(note):
            response = get_response(request)
        for entry in [entry for entry in connection.run_on_commit if isinstance(entry[1], _Written)]:
            connection.run_on_commit.remove(entry)  # The test's own transaction never commits.
            entry[1]()
        changed = sorted(table for table in written if not table.startswith(PASSING))
        route = request.resolver_match and request.resolver_match.view_name
        if changed and not audited and response.status_code < 400 and route not in EXEMPT:
            unaudited.append(f"{request.method} {route} wrote {', '.join(changed)}")
        return response

    return middleware
