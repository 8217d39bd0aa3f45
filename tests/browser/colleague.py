"""Someone at work in a browser, with tabs that stay open and go stale.

Each edit writes a word of its own, such as w17x. Each step says which words the person was shown and chose
to remove or bring back, so that any other word that comes or goes is a lost edit.
"""

import re
from dataclasses import dataclass, field

import yaml
from playwright.sync_api import expect

from review.models import Candidate, Decision, Promotion

_TEXT = (
    "(box) => [box.innerText, ...[...box.querySelectorAll('textarea')].map((area) => area.value)].join(' ')"
)


def words(text):
    return set(re.findall(r"w\d+x", str(text)))


def shown_in(locator):
    return words(locator.evaluate(_TEXT))


def decision_id():
    return Decision.objects.values_list("pk", flat=True).first()


@dataclass
class Intent:
    saves: set = field(default_factory=set)  # Must be stored afterwards.
    adds: set = field(default_factory=set)  # May be.
    removes: set = field(default_factory=set)
    freezes: set | None = None  # A new version may have these words, and no others.
    undoes: int | None = None  # The decision that may go.
    met: str = ""  # What the step ran into.


class Colleague:
    def __init__(self, page, chance, case, conversation):
        self.chance, self.case, self.conversation = chance, case, conversation
        self.editor = page
        self.library, self.queue, self.settings, self.other = (page.context.new_page() for _ in range(4))
        self.editor.goto(case.get_absolute_url())
        self.settings.goto(f"/suites/{case.suite_id}/")
        self._deleted = set()
        self.export()
        self._open_library()
        self._open_candidate()

    # The editor

    def in_place_of(self, step):
        """An open dialog has to be answered, and an offer to undo is often taken."""
        if self._is_freezing:
            return "freeze"
        return "undo" if self.editor.locator("#editor-undo").count() and self.chance.random() < 0.7 else step

    def reword(self, word):
        box = self._any(self.editor.get_by_label("The user says, turn"))
        before = words(box.input_value())
        box.fill(f"Which seal is {word}?")
        return self._settled(Intent(saves={word}, removes=before))

    def add_check(self, word):
        self._mention(self.editor, word)
        return self._settled(Intent(saves={word}))

    def add_turn(self, word):
        self.editor.get_by_label("The user’s next message").fill(f"And {word}?")
        self.editor.keyboard.press("Alt+Enter")
        return self._settled(Intent(saves={word}))

    def move_turn(self, word):
        self._any(self.editor.get_by_label("The user says, turn")).press("Alt+ArrowUp")
        return self._settled(Intent())

    def delete_turn(self, word):
        turns = self.editor.locator("#editor-turns > .turn")
        if turns.count() < 4:
            return self.add_turn(word)
        turn = self._any(turns)
        self._deleted = shown_in(turn)
        turn.locator("details.menu:has([data-do=delete]) > summary").click()
        turn.locator("[data-do=delete]").click()
        return self._settled(Intent(removes=set(self._deleted)))

    def undo(self, word):
        self.editor.locator("#editor-undo").click()
        return self._settled(Intent(adds=set(self._deleted), met="undo"))

    def freeze(self, word):
        """Opens the dialog, or answers the one that was left open."""
        if not self._is_freezing:
            if not self.editor.locator("#editor-freeze[data-do=freeze]").count():
                return self.add_check(word)
            self.editor.locator("#editor-freeze").click()
            return self._settled(Intent())
        seen = shown_in(self.editor.locator("case-editor"))
        self.editor.locator("#editor-dialog button").first.click()
        intent = self._settled(Intent(freezes=seen))
        intent.met = "freeze asked again" if self._is_freezing else "freeze"
        return intent

    @property
    def _is_freezing(self):
        return self.editor.locator("#editor-dialog").is_visible()

    def _settled(self, intent):
        while not self.editor.evaluate("document.querySelector('case-editor').settled()"):
            clash = self.editor.locator(".clash").first
            button = self._any(clash.locator("button"))
            mine, theirs = (shown_in(side) for side in clash.locator(".differences").all())
            if button.get_attribute("data-do") == "take_theirs":
                intent.saves -= mine
            elif button.get_attribute("data-do") == "keep_mine":
                intent.removes |= theirs
                intent.adds |= theirs | mine
            intent.met = "clash"
            button.click()
        return intent

    def _mention(self, page, word):
        box = self._any(page.get_by_label("Must mention, turn"))
        box.fill(word)
        box.press("Enter")

    # The library and a form

    def freeze_listed(self, word):
        intent, page = Intent(freezes=self._listed), self.library
        page.locator(f"[name=case][value='{self.case.pk}']").check()
        page.get_by_role("button", name="Freeze…").click()
        with page.expect_navigation():
            page.get_by_role("button", name="Freeze", exact=True).click()
        intent.met = "list was stale" if page.get_by_text("its draft meanwhile").count() else ""
        self._open_library()
        return intent

    def _open_library(self):
        self.library.goto("/cases/")
        self.case.refresh_from_db()
        self._listed = words(self.case.draft)

    def add_small_talk(self, word):
        box = self.settings.get_by_label("Messages, one on each line")
        if not box.is_visible():
            self.settings.locator("summary", has_text="Small talk").click()
        box.fill(f"{box.input_value()}\nNice {word}")
        with self.settings.expect_navigation():
            self.settings.get_by_role("button", name="Save").click()
        return Intent(saves={word})

    # The review queue

    def review(self, word):
        """Decides or undoes, whichever the page offers."""
        intent, page = Intent(), self.queue
        Candidate.objects.update(claimed_by=None, claimed_until=None)  # As after a while.
        with page.expect_navigation():
            if self._decision:
                intent.undoes = self._decision
                page.keyboard.press("u")
            else:
                for key in self.chance.choice(["j2p", "j2p", "d2"]):
                    page.keyboard.press(key)
        intent.met = "undo was stale" if page.get_by_text("Nothing was undone").count() else ""
        self._open_candidate()
        return intent

    def _open_candidate(self):
        self.queue.goto(f"/review/{self.conversation.pk}/")
        self.queue.locator(".htmx-request").first.wait_for(state="detached")
        self._decision = decision_id()

    def edit_promoted(self, word):
        if not (promotion := Promotion.objects.first()):
            return self.review(word)
        self.other.goto(promotion.case.get_absolute_url())
        self._mention(self.other, word)
        assert self.other.evaluate("document.querySelector('case-editor').settled()")
        return Intent(saves={word}, met="promoted draft")

    # Files

    def export(self, word=None):
        self.other.goto(f"/export/?suite={self.case.suite_id}&drafts=1")
        with self.other.expect_download() as download:
            self.other.get_by_role("button", name="Download").click()
        self._file, self._waiting = download.value.path().read_text(), Intent()
        return Intent()

    def import_edited(self, word):
        """Edits the file of the last export once more. What clashed before is still in it."""
        case = next(case for case in yaml.safe_load(self._file)["cases"] if case["id"] == self.case.key)
        old = self.chance.choice(case["turns"])["user"]
        self._file = self._file.replace(old, f"Which seal is {word}?")
        intent = self._waiting
        intent.adds.add(word)
        intent.removes |= words(old)
        page = self._preview()
        if self.chance.random() < 0.5 and page.locator("#freeze").count():
            with page.expect_response(lambda response: response.request.method == "POST"):
                page.get_by_label("Freeze the cases").check()
            page.locator(".htmx-request").first.wait_for(state="detached")
            intent.freezes = words([self._file, *self.case.versions.values_list("written")])
        if page.locator("#confirm").is_enabled():
            page.locator("#confirm").click()
            expect(page.locator("#done")).to_be_visible()
        if page.locator("#clashes").count():
            intent.met = "import clash"
        else:
            intent.met, intent.saves, self._waiting = "import", {word}, Intent()
        return intent

    def _preview(self):
        self.other.goto(f"/import/?suite={self.case.suite_id}")
        file = {"name": "suite.yaml", "mimeType": "text/yaml", "buffer": self._file.encode()}
        self.other.get_by_label("Choose files").set_input_files(file)
        expect(self.other.locator("#confirm")).to_be_visible()
        return self.other

    def _any(self, locator):
        return locator.nth(self.chance.randrange(locator.count()))
