// A page that is all hidden until a script shows it, where that script never does.
/* exported veils, unveil */

const LEAST_VEILED_CHARS = 20;
const MAX_VEIL_DEPTH = 8;
const UNVEILED = { display: "block", visibility: "visible", opacity: "1" };

/** @param {Element} node @returns {number} */
const charsIn = (node) =>
  UNREAD.has(node.localName) ? 0 : [...node.querySelectorAll("script, style, noscript")].reduce(
    (sum, code) => sum - tidy(code.textContent).length, tidy(node.textContent).length);

/** The hidden elements that hold nearly all of the page's text. What is hidden inside them stays so. */
function veils() {
  const total = document.body ? charsIn(document.body) : 0;
  if (total < LEAST_VEILED_CHARS) return [];
  const wrappers = [rootElement(), document.body];
  while (wrappers.length < MAX_VEIL_DEPTH) {
    const inner = [...(wrappers.at(-1)?.children ?? [])].slice(0, 200).find((child) => charsIn(child) >= total * 0.9);
    if (!(inner instanceof HTMLElement) || !inner.childElementCount || inner.matches("dialog, [role$=dialog], details")) break;
    wrappers.push(inner);
  }
  return wrappers.filter((node) => {
    const style = getComputedStyle(node);
    return style.display === "none" || style.visibility !== "visible" || parseFloat(style.opacity) < 0.05;
  });
}

function unveil() {
  for (const node of veils()) {
    const isDisplayed = getComputedStyle(node).display !== "none";
    for (const [name, value] of Object.entries(UNVEILED)) {
      if (name !== "display" || !isDisplayed) node.style.setProperty(name, value, "important");
    }
  }
  return JSON.stringify(true);
}
