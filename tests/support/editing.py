"""The case editor's page without a browser: it holds what the server gave it, and sends that back."""

import json

from django.urls import reverse


class EditorPage:
    def __init__(self, client, case):
        self.client, self.case, self.trial_replies = client, case, ""
        self._read(client.get(case.get_absolute_url()))

    def turn(self, place):
        """The name of the turn at a place such as "2" or "1.1.1"."""
        return self.view(place).turn.name

    def view(self, place):
        first, *rest = (int(number) - 1 for number in str(place).split("."))
        view = self.panel.turns[first]
        for branch, turn in zip(rest[::2], rest[1::2], strict=True):
            view = view.branches[branch].turns[turn]
        return view

    def post(self, do="save", at="", value="", typed=None, answers=None):
        answered = {} if answers is None else {"answered": "yes", **answers}
        sent = {
            "do": do,
            "at": at,
            "value": value,
            "trial_replies": self.trial_replies,
            **(typed or {}),
            **answered,
        }
        return self.client.post(reverse("case_edit", args=[self.case.pk]), json.loads(self.panel.held) | sent)

    def do(self, *args, **options):
        self._read(self.post(*args, **options))
        return self

    def listen(self):
        """Take over what the trial bar has heard."""
        self.trial_replies = self.client.get(reverse("trial_state", args=[self.case.pk])).context[
            "trial_replies"
        ]
        return self.do()

    @property
    def saved(self):
        self.case.refresh_from_db()
        return self.case.draft

    def _read(self, response):
        assert response.status_code == 200
        self.html = response.text
        self.panel = response.context["editor"]
        self.session = self.panel.session
