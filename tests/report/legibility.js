// Evaluated in a report's page: what a reader could not read, or not reach.
(() => {
  document.querySelectorAll("details").forEach((each) => (each.open = true));
  const shown = (selector) =>
    [...document.querySelectorAll(selector)].filter((each) => each.getClientRects().length);
  const faults = [];
  const fault = (kind, element) => faults.push(`${kind}: ${element.textContent.slice(0, 40)}`);
  const leaves = (inner, outer) => {
    const [a, b] = [inner, outer].map((each) => each.getBoundingClientRect());
    return a.left < b.left - 1 || a.right > b.right + 1 || a.top < b.top - 1 || a.bottom > b.bottom + 1;
  };
  const brightness = (colour) =>
    colour.match(/[\d.]+/g).slice(0, 3).reduce((sum, part) => sum + Number(part), 0) / 765;
  const paper = brightness(getComputedStyle(document.documentElement).backgroundColor);

  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  const cells = shown("td, th");
  for (const cell of cells) {
    const overflows = cell.scrollWidth > cell.clientWidth + 1;
    if (overflows || leaves(cell, cell.closest(".table"))) fault("clipped cell", cell);
  }
  const labels = shown(".chart text").filter((each) => getComputedStyle(each).opacity !== "0");
  for (const label of labels) {
    const style = getComputedStyle(label);
    const ground = brightness(getComputedStyle(label.closest("svg").querySelector(":scope > rect")).fill);
    if (parseFloat(style.fontSize) * label.getScreenCTM().a < 10) fault("small text", label);
    if (Math.abs(brightness(style.fill) - ground) < 0.35) fault("faint text", label);
    if (label.textContent && leaves(label, label.closest("svg"))) fault("clipped text", label);
  }
  const links = shown("a");
  for (const link of links) {
    if (shown(`[id="${link.hash.slice(1)}"]`).length !== 1) fault("dead link", link);
  }
  for (const section of shown("section")) {
    if (!document.querySelector(`nav a[href="#${section.id}"]`)) fault("not in contents", section);
  }
  const checked = { cells: cells.length, labels: labels.length, links: links.length };
  return { faults, checked, isDark: paper < 0.5 };
})();
