// Controls that a page builds from plain elements: rows, their icons, switches and drop-downs.
/* exported likeSibling, isListed, isHeading, isGridPart, standIn, selectOf,
   isChoice, isRowIcon, isDrawnTab, holdsBox, drawsBox, isSwitch, isSwitchedOn, isMarkedChosen, isGrip, opensHidden, isDropDown,
   namesSwitch, wordsBeside */

const MAX_ICON_PIXELS = 48;
const NAMED_SWITCH = named(`switch toggle checkbox`);
const NAMED_OPENER = named(`nav navbar menu dropdown sidebar collapse accordion expand password`);
const NAMED_DROP_DOWN = named(`select dropdown combo combobox picker`);
const NAMED_CHOICE = named(`option choice`);
const NAMED_TAB = named(`tab tabular tablist tabbar`);
const NAMED_GRIP = named(`resizer? splitter`);
const MAX_GRID_DEPTH = 7;
const NAMED_GRID = named(`(?:data)?grid datatable`);
const NAMED_HEADING = named(`head header`);
const NAMED_ENTRY = named(`item entry`);
/** A class that says so by itself, or after what it is said of: `on`, `is-checked`, `tab--active`. */
const STATE_ON = /(?:^|\s)(?:\S*(?<!not|un|non)[-_])?(?:on|checked|active|selected|enabled)(?:\s|$)/i;
const ROW_ACTION = /star|favou?rite|heart|flag|bookmark|trash|delete|remove|archive|edit|pencil|reply|close|more|ellipsis/;

/** The element beside it that is of its kind, as the rows of a list are. @param {Element} node */
function likeSibling(node) {
  const kindOf = (/** @type {Element} */ it) => attribute(it, "class").split(" ")[0];
  const isEntry = node.localName === "li" || node.localName === "tr";
  return [node.nextElementSibling, node.previousElementSibling].find(
    (other) => other?.localName === node.localName && (isEntry || (kindOf(node) && kindOf(other) === kindOf(node))),
  );
}

/** Whether it is an entry of a list that listens on its entries' behalf. @param {Element} node @param {Set<EventTarget>} listening */
function isListed(node, listening) {
  const list = node.parentElement;
  if (!list) return false;
  if (node.localName === "tr") return list.localName === "tbody" && [list, list.parentElement ?? list].some((it) => listening.has(it));
  if (!listening.has(list) || list === document.body) return false;
  const hasKey = ["data-id", "data-key", "data-value", "data-index"].some((name) => node.hasAttribute(name));
  if (node.localName === "li" || hasKey) return true;
  const onlyWraps = node.childElementCount < 3 && node.querySelector("a, button, input, select, textarea");
  return list.childElementCount > 2 && node.localName !== "p" && !!likeSibling(node) && !onlyWraps && !!node.textContent?.trim();
}

/** Whether it heads a column. @param {Element} node */
const isHeading = (node) => node.matches("th:not([scope=row]), [role=columnheader]") || (node.localName === "td" && NAMED_HEADING.test(wordsOfNames(node)));

/** Whether it is a row or a column's heading in a data grid, which listens for them all somewhere above.
 * @param {Element} node @param {Set<EventTarget>} listening */
function isGridPart(node, listening) {
  if (!node.matches("tr, th, td, [role=row], [role=columnheader]") || !node.textContent?.trim()) return false;
  if (node.matches("tr, [role=row]") ? [...node.children].some(isHeading) || node.querySelector("input, select") : !isHeading(node)) return false;
  for (let [outer, depth] = [node.parentElement, 0]; outer && depth < MAX_GRID_DEPTH; [outer, depth] = [outer.parentElement, depth + 1]) {
    if (outer.matches("[role=grid], [role=treegrid]") || (listening.has(outer) && NAMED_GRID.test(wordsOfNames(outer)))) return true;
  }
  return false;
}

/** The drop-down that is drawn in a hidden select's place, and may never look at that again. @param {Element} select */
function standIn(select) {
  const box = select.clientWidth <= 1 ? select.nextElementSibling?.querySelector("[role=combobox]") : null;
  // Its field only filters the options, unless several can be chosen.
  return box instanceof HTMLInputElement && !select.hasAttribute("multiple") ? box.parentElement : box;
}

/** The select whose options a control offers. @param {Element} node */
function selectOf(node) {
  if (node instanceof HTMLSelectElement) return node;
  const before = [node, node.parentElement, node.parentElement?.parentElement].map((it) => it?.previousElementSibling);
  return before.filter((it) => it instanceof HTMLSelectElement).find((it) => standIn(it) === node);
}

/** Whether it is one of the options inside a control. @param {Element} node @param {Element} control */
function isChoice(node, control) {
  const names = wordsOfNames(node);
  const isEntry = (node.localName === "li" || NAMED_ENTRY.test(names)) && NAMED_DROP_DOWN.test(wordsOfNames(control));
  return (isEntry || NAMED_CHOICE.test(names) || node.hasAttribute("data-value")) && !!likeSibling(node);
}

/** Whether it is a picture in a row that does something: it has a title, or the next row has the same action.
 * @param {Element} node @param {Element} row @param {CSSStyleDeclaration} style */
function isRowIcon(node, row, style) {
  const isTitled = ["title", "aria-label", "data-action", "data-tooltip"].some((name) => attribute(node, name));
  const action = ROW_ACTION.exec(attribute(node, "class"))?.[0];
  if (!isTitled && !(action && likeSibling(row)?.querySelector(`[class*=${action}]`))) return false;
  const { width, height } = node.getBoundingClientRect();
  return width <= MAX_ICON_PIXELS && height <= MAX_ICON_PIXELS && (isWordless(node.textContent ?? "") || isLigature(node, style));
}

/** Whether it is one of a strip of tabs, by its names or the strip's. @param {Element} node */
function isDrawnTab(node) {
  const other = likeSibling(node);
  if (!other || !(node.hasAttribute("data-tab") || NAMED_TAB.test(`${wordsOfNames(node)} ${wordsOfNames(node.parentElement ?? node)}`))) return false;
  return (node.textContent ?? "").length < 60 && other.getBoundingClientRect().top === node.getBoundingClientRect().top;
}

/** Whether an entry of a tree or a list starts with a drawn box, which shows the entry's own state. @param {Element} node */
const holdsBox = (node) => !!node.firstElementChild && !node.firstElementChild.matches("input, label, button, [role]:not([role=presentation])") && isSwitch(node.firstElementChild);

/** A real box's names say that it is a box, whatever it looks like. @param {Element | null} node */
function namesSwitch(node) {
  if (!node) return false;
  const names = wordsOfNames(node);
  return attribute(node, "role") === "switch" || NAMED_SWITCH.test(node.localName === "input" ? names.replaceAll("checkbox", "") : names);
}

/** Whether it only draws a real box, in whose label it is or next to which it stands. @param {Element} node */
function drawsBox(node) {
  if (node.textContent?.trim()) return false;
  const real = node.closest("label")?.control ?? node.previousElementSibling;
  const isBox = real instanceof HTMLInputElement && /^(?:checkbox|radio)$/.test(real.type);
  return isBox && (!!node.closest("label") || (namesSwitch(node) && real.getClientRects().length > 0));
}

/** Whether it is drawn as a switch or a box, and is no real one's wrapping. @param {Element} node */
function isSwitch(node) {
  const names = wordsOfNames(node);
  if (!NAMED_SWITCH.test(names) || NAMED_OPENER.test(names) || node.hasAttribute("aria-expanded") || drawsBox(node)) return false;
  if (!/^(?:on|off|on ?off|)$/i.test(tidy(node.textContent)) || node.querySelector("input")?.getClientRects().length) return false;
  const { width, height } = node.getBoundingClientRect();
  return height <= MAX_ICON_PIXELS && width <= height * 4 && (names.includes("checkbox") || width >= height * 1.4);
}

/** @param {Element} node */
const isMarkedChosen = (node) => STATE_ON.test(attribute(node, "class"));

/** By what it says of itself, or else by the side that its knob is on. @param {Element} node */
function isSwitchedOn(node) {
  const said = ["aria-checked", "aria-pressed", "data-state", "data-checked", "data-on"].map((name) => attribute(node, name)).find(Boolean);
  if (said) return /^(?:true|on|checked|1)$/.test(said);
  const box = node.querySelector("input");
  if (box) return box.checked;
  if (attribute(node, "aria-selected") === "true") return true;
  const parts = partsOf(node);
  if (parts.some(isMarkedChosen) || /^on$/i.test(tidy(node.textContent))) return true;
  const track = node.getBoundingClientRect();
  const knob = parts.map((part) => part.getBoundingClientRect()).find(({ width }) => width > 4 && width < track.width * 0.7);
  const lean = knob ? (knob.left + knob.right - track.left - track.right) / track.width : 0;
  return getComputedStyle(node).direction === "rtl" ? lean < -0.1 : lean > 0.1;
}

/** An edge that listens for a drag, as a column's does. @param {Element} node @param {CSSStyleDeclaration} style */
const isGrip = (node, style) => style.cursor.endsWith("resize") || (!node.firstChild && NAMED_GRIP.test(wordsOfNames(node)));

/** Whether it is tied to a panel or a dialog that doesn't show. @param {Element} node */
function opensHidden(node) {
  const tie = ["aria-controls", "popovertarget", "commandfor", "data-bs-target", "data-target"].map((name) => attribute(node, name)).find(Boolean);
  const panel = tie && /** @type {Document} */ (node.getRootNode()).getElementById(tie.replace(/^#/, ""));
  return !!panel && !node.hasAttribute("aria-expanded") && (!panel.getClientRects().length || getComputedStyle(panel).visibility !== "visible");
}

/** Whether it shows a choice, and offers others when it is pressed. @param {Control} control */
function isDropDown({ node, role, label }) {
  if (node.matches("[role=combobox], [aria-haspopup=listbox]") || selectOf(node)) return role === "Button";
  const names = wordsOfNames(node);
  return role === "Plain" && !!label && NAMED_DROP_DOWN.test(names) && !NAMED_CHOICE.test(names) && !NAMED_ENTRY.test(names);
}

/** @param {Box} box @returns {string[]} */
const textsIn = (box) => box.parts.flatMap((part) => (isBox(part) ? textsIn(part) : [part.text]));

/** The first line of the least box around a control that says anything else, unless it is shared with a neighbour.
 * @param {Control} control @param {(Control | undefined)[]} neighbours */
function wordsBeside(control, neighbours) {
  for (let /** @type {Box | null} */ box = control.box; box && box.chars < 300; box = box.parent) {
    const around = box.node;
    if (neighbours.some((other) => other && around.contains(other.node))) break;
    const first = textsIn(box).map((text) => tidy(text.replace(tidy(control.text), ""))).find((text) => !isWordless(text));
    if (first) return first;
  }
  return control.before.length <= 80 ? tidy(control.before) : "";
}
