"""Opening every page that an admin can reach in a world."""

from collections import Counter, deque
from html.parser import HTMLParser
from urllib.parse import parse_qs, urljoin, urlsplit

from django.urls import resolve, reverse

from tests.support.routes import ROUTES, url_of
from tests.support.world import signed_in

_ALIKE = 2  # Pages with the same route and the same kinds of filter.


def elements(html):
    """Each start tag as its name and its attributes."""
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def crawl(world):
    """Responses by address: each route with each thing that fits it, the downloads, and what they link to."""
    client, pages, alike = signed_in(world.admin), {}, Counter()
    waiting = deque((url, False, True) for url in _starts(world))
    while waiting:
        url, fragment, chosen = waiting.popleft()
        parts = urlsplit(url)
        kind = (resolve(parts.path).view_name, *sorted(parse_qs(parts.query)))
        if url in pages or (alike[kind] >= _ALIKE and not chosen):
            continue
        alike[kind] += 1
        headers = {"Authorization": f"Bearer {world.secret}"} | ({"HX-Request": "true"} if fragment else {})
        page = pages[url] = client.get(url, headers=headers)
        page.body = page.getvalue().decode(errors="replace")
        page.is_html = page["Content-Type"].startswith("text/html")
        page.linked = not chosen
        for _tag, attributes in elements(page.body) if page.is_html else ():
            link = attributes.get("hx-get") or attributes.get("href") or ""
            if link.startswith(("/", "?")) and not link.startswith(("//", "/static/")):
                waiting.append((urljoin(url, link).partition("#")[0], "hx-get" in attributes, False))
    return pages


def _starts(world):
    conversations = [world.real, world.simulated, world.gated, world.outage.conversations.first()]
    cases, runs = [world.case, world.promoted, world.derived], [world.run, world.outage]
    fitting = {
        **dict.fromkeys(["conversation", "real", "simulated"], conversations),
        **dict.fromkeys(["case", "promoted"], cases),
        "run": runs,
        "diagnosis": list(world.promoted.diagnoses.all()),
    }
    for name, route in ROUTES.items():
        yield url_of(name, world)
        yield from (url_of(name, world, subject) for subject in fitting.get(route.of, ()))
    yield from (reverse("run_report", args=[run.pk, kind]) for run in runs for kind in ("json", "junit"))
    yield f"{reverse('compare')}?a={world.outage.pk}&b={world.run.pk}"
    for query in ("format=yaml", "format=csv&drafts=1", "as=transcripts"):
        yield f"{reverse('export_file')}?suite={world.suite.pk}&{query}"
