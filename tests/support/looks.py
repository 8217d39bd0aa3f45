"""What every page in the browser is held to."""

from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 360, "height": 800}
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

# A box that scrolls sideways or clips hides a button without making the page any wider.
_OFF_SCREEN = """() => {
  const found = [];
  const isCutOff = (control) => {
    const { left, right } = control.getBoundingClientRect();
    const edges = [{ left: 0, right: document.documentElement.clientWidth }];
    const outside = control.closest("dialog")?.parentElement ?? document.body;
    for (let box = control.parentElement; box !== outside; box = box.parentElement) {
      if (getComputedStyle(box).overflowX !== "visible") edges.push(box.getBoundingClientRect());
    }
    return edges.some((edge) => left < edge.left - 1 || right > edge.right + 1);
  };
  const look = (root) => {
    for (const control of root.querySelectorAll("button, .button, summary, select, input, .tabs a")) {
      const isShown = control.checkVisibility({ visibilityProperty: true }) && control.offsetWidth > 1;
      if (isShown && isCutOff(control)) found.push(`off the screen: ${control.outerHTML.slice(0, 200)}`);
    }
  };
  document.querySelector("#tick-page")?.click(); // Brings up the bar of bulk actions.
  for (const fold of document.querySelectorAll("details:not(.menu)")) fold.open = true;
  look(document);
  for (const menu of document.querySelectorAll("details.menu")) {
    menu.open = true;
    menu.dispatchEvent(new Event("toggle"));
    look(menu);
    menu.open = false;
  }
  for (const dialog of document.querySelectorAll("dialog:not([open])")) {
    dialog.showModal();
    look(dialog);
    dialog.close();
  }
  return found.slice(0, 3);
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


def off_screen(page):
    """Buttons that cannot be seen whole without scrolling sideways, also in menus and dialogs."""
    return page.evaluate(_OFF_SCREEN)
