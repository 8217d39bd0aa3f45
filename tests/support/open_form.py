"""A form that someone has open, without a browser: it sends what its page held, and shows the answer."""

from collections import defaultdict
from html.parser import HTMLParser


class OpenForm:
    """The page's form that has an input of this name."""

    def __init__(self, client, url, having="based_on", html=None):
        self.client, self.url, self.having = client, url, having
        self._read(client.get(url).text if html is None else html)

    def send(self, **typed):
        self.response = self.client.post(self.action, self.fields | typed)
        if self.response.status_code == 200:
            self._read(self.response.text)
        return self

    def choose(self, side):
        """Send it again with "mine" or "theirs" for each clash."""
        return self.send(**{name: values[side == "theirs"] for name, values in self.clashes.items()})

    @property
    def saved(self):
        return self.response.status_code == 302

    def _read(self, html):
        reader = _Reader()
        reader.feed(html)
        action, fields, clashes = next(form for form in reader.forms if self.having in form[1])
        self.html, self.action, self.fields, self.clashes = html, action or self.url, dict(fields), clashes


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self._box = [(None, defaultdict(list), {})], None

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name, (_action, fields, clashes) = attributes.get("name", ""), self.forms[-1]
        if tag == "form":
            self.forms.append((attributes.get("action"), defaultdict(list), defaultdict(list)))
        elif name.startswith("keep-"):
            clashes[name].append(attributes["value"])
        elif tag == "input" and attributes.get("type") in ("checkbox", "radio"):
            if "checked" in attributes and "disabled" not in attributes:
                fields[name].append(attributes.get("value", "on"))
        elif tag == "input":
            fields[name].append(attributes.get("value", ""))
        elif tag in ("textarea", "select"):
            self._box = fields[name]
            self._box.append("" if tag == "textarea" else None)
        elif tag == "option" and self._box and (self._box[-1] is None or "selected" in attributes):
            self._box[-1] = attributes["value"]

    def handle_data(self, data):
        if self._box and self.lasttag == "textarea":
            self._box[-1] = data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("textarea", "select"):
            self._box = None
