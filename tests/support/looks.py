"""What every page in the browser is held to."""

from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 390, "height": 800}
_AXE = Axe().axe_script

# Sifted in the page, since carrying axe's whole result out of it takes longer than making it.
_VIOLATIONS = """async (runOnly) => {
  const options = { resultTypes: ["violations"], selectors: false, preload: false };
  const { violations } = await axe.run(runOnly.length ? { ...options, runOnly } : options);
  return violations
    .filter((it) => ["serious", "critical"].includes(it.impact))
    .map((it) => `${it.id}: ${it.nodes[0].html.slice(0, 200)}`);
}"""

_OVERHANG = """() => {
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth <= clientWidth) return [];
  const reaches = (it) => Math.abs(it.getBoundingClientRect().left + it.scrollWidth - scrollWidth) < 2;
  const widest = [...document.querySelectorAll("*")].findLast(reaches);
  return [`${scrollWidth - clientWidth} pixels too wide: ${widest.outerHTML.slice(0, 200)}`];
}"""


def violations(page, *rules):
    """axe-core's serious and critical findings, under these rules or all."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE)
    return page.evaluate(_VIOLATIONS, list(rules))


def assert_accessible(page):
    assert not (found := violations(page)), f"{page.url}: {found}"


def overhang(page):
    """What makes the page scroll sideways, if anything."""
    return page.evaluate(_OVERHANG)
