// Labels and describes the controls.
/* exported MAX_CONTROLS, handles, rankOf, givenName, labelOf, tellApart, addressOf, focused, handleOf, describe, textIn, formatOf, optionsOf,
   optionTexts */

const MAX_CONTROLS = 2_000;
const MAX_OPTIONS = 300;
const MAX_EDITOR_CHARS = 50_000;
const NAMED_CLOSED = named(`collapsed expandable`);
/** @type {Record<string, string>} */
const FORMATS = {
  date: "YYYY-MM-DD", time: "HH:MM", "datetime-local": "YYYY-MM-DDTHH:MM", month: "YYYY-MM", week: "YYYY-Www", color: "#rrggbb",
};

/** @type {WeakMap<Element, number>} */
const handles = new WeakMap();
let handleCount = 0;

/** @param {Box} box @returns {number} */
function rankOf(box) {
  if (box.rank < 0) {
    const outer = box.parent ? rankOf(box.parent) : 2;
    if (outer === 0 || outer === 3) box.rank = outer;
    else if (box.use === "popup") box.rank = 0;
    else if (box.use === "frame") box.rank = 3;
    else box.rank = box.use && box.use !== "trim" ? 2 : outer;
  }
  return box.rank;
}

/** What a screen reader is told to call it. @param {Element} node */
function givenName(node) {
  const root = /** @type {Document} */ (node.getRootNode());
  const ids = attribute(node, "aria-labelledby").split(" ").filter(Boolean);
  return tidy(ids.map((id) => root.getElementById(id)?.textContent).join(" ")) || tidy(attribute(node, "aria-label"));
}

/** The words that show on a control count before those that only a screen reader gets.
 * @param {Control} control @param {Map<Element, string>} labels @param {() => string} beside The words next to it. */
function labelOf({ node, role, text, before, box, label: pictured }, labels, beside) {
  if (role === "Frame") return tidy(attribute(node, "title") || attribute(node, "aria-label") || (before.length <= 60 ? before : ""));
  if (role === "Pane" || role === "Hover") {
    const lines = box.node === node && (role === "Pane" || box.chars <= 300) ? linesOf(box, () => true).map((line) => line.text) : [text];
    return tidy(role === "Pane" ? attribute(node, "aria-label") || clip(lines[0] ?? "", 60) : lines.join(" ")).replace(/( ?\|)+$/, "");
  }
  const isDrawnSwitch = role === "Checkbox" && (namesSwitch(node) || namesSwitch(node.parentElement));
  const [isTyped, isTick] = [TYPED_ROLES.has(role), role === "Checkbox" || role === "Radio"];
  const shown = isTyped || (isDrawnSwitch && /^\s*(?:on|off|on\s*off)\s*$/i.test(text)) ? "" : tidy(text);
  // A calendar's day shows only its number.
  if (/^\d\d?$/.test(shown) && /\d{4}/.test(givenName(node)) && givenName(node).includes(shown)) return givenName(node);
  if (/[\p{L}\d].*[\p{L}\d]/u.test(shown)) return shown;
  const isPushed = node instanceof HTMLInputElement && role === "Button" && node.type !== "file";
  const candidates = [
    isPushed ? node.value || node.alt || (node.type === "reset" ? "Reset" : node.type === "button" ? "" : "Submit") : "",
    labels.get(node),
    givenName(node),
    shown,
    pictured,
    attribute(node, "placeholder"),
    attribute(node, "title"),
    attribute(node, "aria-placeholder") || attribute(node, "data-placeholder"),
    isTick && node.nextSibling instanceof Text ? node.nextSibling.data : "",
    isTick && !isDrawnSwitch ? node.closest("label")?.innerText : "",
    isDrawnSwitch || (role === "Checkbox" && !attribute(node, "name") && !node.id) ? beside() : "",
    drawnEditors.has(node) ? attribute(drawnEditors.get(node) ?? node, "aria-label") || (before.length <= 60 && before) || "Editor" : "",
    isTyped ? columnHeading(node) : "",
    isTyped && before.length <= 60 && !/\s.*\s.*\.$/.test(before) ? before : "",
    // What is pressed has its clues instead, so that the gate knows it for a control that says nothing.
    ...(isTyped || isTick ? ["name", "id", "class"].map((name) => attribute(node, name).split(" ")[0]) : []),
  ];
  return candidates.map(tidy).find(Boolean) ?? "";
}

/** The heading over a field that is alone in a cell. A grid often has its headings in a table of their own, just before.
 * @param {Element} node */
function columnHeading(node) {
  const [cell, table] = [node.closest("td"), node.closest("table")];
  const row = cell?.parentElement;
  if (!cell || !table || !(row instanceof HTMLTableRowElement) || tidy(cell.textContent).length > tidy(node.textContent).length) return "";
  const first = (table.rows[0]?.cells[0]?.localName === "th" ? table : table.parentElement?.previousElementSibling)?.querySelector("tr");
  const isHead = first && first !== row && first.cells.length === row.cells.length && first.cells[first.cells.length - 1].localName === "th";
  return isHead ? clip(tidy(first.cells[cell.cellIndex].textContent), 60) : "";
}

/** The row that shows a control only under the pointer. @param {Control} control */
function hoveredRow({ box, node, label }) {
  for (let /** @type {Box | null} */ row = box; row && row.chars < 300; row = row.parent) {
    if (row.node === node || !hoverHostsSeen.has(row.node) || !likeSibling(row.node)) continue;
    const text = tidy(linesOf(row, () => true).map((line) => line.text).join(" ").replace(label, ""));
    return row.node.matches(`:hover, [${PRETEND_HOVER}]`) && !addressOf(node) && !isWordless(text) ? text : "";
  }
  return "";
}

/** The last line before a box, within its parent. @param {Box} box */
function textBefore(box) {
  const parts = box.parent && box.parent.parts.length < 500 ? box.parent.parts : [];
  const earlier = parts.slice(0, parts.indexOf(box)).findLast((part) => !isBox(part) || part.chars);
  return (earlier && (isBox(earlier) ? linesOf(earlier, () => true).at(-1) : earlier)?.text) ?? "";
}

/** Gives each control whose label repeats the text of the widest box that holds no other like it.
 * @param {Control[]} controls */
function tellApart(controls) {
  /** @type {Map<string, Control[]>} */
  const alike = new Map();
  for (const control of controls) {
    const key = `${control.role} ${control.label || control.clues.split(",")[0]} ${addressOf(control.node)}`;
    alike.get(key)?.push(control) ?? alike.set(key, [control]);
  }
  for (const twins of alike.values()) {
    // The one star that is lit is like no other, and still belongs to its row.
    const [{ outer, label }] = twins;
    if (twins.length === 1 && outer?.isRow && isWordless(label)) twins[0].group = clip(outer.label, 120);
    else if (twins.length === 1 && twins[0].role === "Button") twins[0].group = clip(hoveredRow(twins[0]), 120);
    if (twins.length < 2 || addressOf(twins[0].node)) continue;
    /** @type {Map<Box, number>} */
    const counts = new Map();
    for (const twin of twins) {
      for (let /** @type {Box | null} */ box = twin.box; box && (counts.get(box) ?? 0) < 2; box = box.parent) {
        counts.set(box, (counts.get(box) ?? 0) + 1);
      }
    }
    for (const twin of twins) {
      let row = twin.box;
      while (row.parent && counts.get(row.parent) === 1 && row.parent.chars < 1000) row = row.parent;
      const own = counts.get(row) === 1 && row.chars < 1000 ? linesOf(row, () => true).map((line) => line.text).join(" ") : "";
      const hasWords = /[\p{L}\d]/u.test(own.replace(twin.label, ""));
      twin.group = clip(hasWords ? own : tidy(twin.before) || textBefore(row), 120);
    }
  }
}

/** Where a link leads. One that only runs a script leads nowhere. @param {Element} node */
function addressOf(node) {
  const isLink = node instanceof HTMLAnchorElement && !/^#?$/.test(attribute(node, "href")) && node.protocol !== "javascript:";
  return isLink && node.href.length <= MAX_ADDRESS ? node.href : null;
}

/** @returns {Element | null} */
function focused() {
  let node = document.activeElement;
  while (node?.shadowRoot?.activeElement) node = node.shadowRoot.activeElement;
  return node;
}

/** @param {Element} node */
function handleOf(node) {
  if (!handles.has(node)) handles.set(node, ++handleCount);
  return handles.get(node) ?? 0;
}

/** What a field or an editor holds. An empty editor shows a hint that can't be edited. @param {HTMLElement} node */
function textIn(node) {
  const drawn = drawnEditors.get(node);
  if (drawn) return drawn.innerText.replaceAll("\u00a0", " ").replaceAll("\u200b", "").trim();
  if (!node.isContentEditable) return /** @type {HTMLInputElement} */ (node).value ?? node.innerText;
  const spaced = node.innerText.replaceAll("\ufeff", "").replaceAll("\u00a0", " ").replace(/\n+$/, "");
  // The engine puts an empty line between paragraphs, which nobody typed.
  const text = node.querySelector("p") ? spaced.replace(/\n{2,}/g, (gap) => (gap.length > 2 ? "\n\n" : "\n")) : spaced;
  return tidy(text) === tidy(node.querySelector("[contenteditable=false]")?.textContent) ? "" : text;
}

/** @type {Record<string, string>} */
const LISTED_AS = { Plain: "Button", Pane: "Page", Hover: "Item" };

/** A control as Rust's `Element`. @param {Control} control @param {Element | null} focus */
function describe(control, focus) {
  const { node, role, label, clues, group } = control;
  const field = /** @type {HTMLInputElement} */ ((node instanceof HTMLLabelElement && node.control) || node);
  const isSecret = role === "Password" || (TYPED_ROLES.has(role) && isPayment(node, label));
  const isSearch =
    role === "Field" &&
    (field.type === "search" ||
      attribute(node, "role") === "searchbox" ||
      /^(?:q|s|query|search|pesquisa|busca|keywords?)$/i.test(field.name) ||
      /\b(?:search|pesquis|procur|busca)/i.test(label) ||
      node.closest("search, [role=search]"));
  const flags = {
    FOCUSED: node === focus,
    DISABLED: field.matches(":disabled, [aria-disabled=true]"),
    TAKES_FILE: field.type === "file",
    CHECKED: field.checked ?? (role === "Checkbox" ? isSwitchedOn(node) : node.matches("[aria-checked=true], [aria-pressed=true]")),
    SELECTED: attribute(node, "aria-selected") === "true" || ((role === "Plain" || role === "Tab") && isMarkedChosen(node)),
    EXPANDED: attribute(node, "aria-expanded") === "true" || node.matches("details[open] > summary"),
    COLLAPSED: node.matches("[aria-expanded=false], details:not([open]) > summary") || opensHidden(node) || NAMED_CLOSED.test(attribute(node, "class")),
    READ_ONLY: field.readOnly,
    IN_DIALOG: rankOf(control.box) === 0,
    SEARCH: isSearch,
    PAYMENT: isSecret && role !== "Password",
  };
  let value = null;
  if (TYPED_ROLES.has(role) && !isSecret) {
    const chosen = node instanceof HTMLSelectElement && [...node.selectedOptions].map((option) => option.text).join(", ");
    const whole = chosen || textIn(node);
    const letters = [...whole];
    value = { text: letters.slice(0, role === "Textarea" ? MAX_EDITOR_CHARS : 1000).join(""), start: 0, total: letters.length };
  }
  const names = [...(field.files ?? [])].map((file) => file.name).join(", ");
  if (names) value = { text: names.slice(0, 1000), start: 0, total: names.length };
  const url = addressOf(node);
  return {
    handle: handleOf(node),
    role: url ? "Link" : (LISTED_AS[role] ?? role),
    label, clues, value, group, url,
    flags: Object.entries(flags).filter(([, isSet]) => isSet).map(([name]) => name).join(" | "),
  };
}

/** @param {Element} node */
const formatOf = (node) => (node instanceof HTMLInputElement && FORMATS[node.type]) || "";
/** @param {HTMLSelectElement} select */
const optionsOf = (select) => [...select.options].filter((option) => !option.matches(":disabled") && !option.hidden);
/** @param {HTMLSelectElement} select */
const optionTexts = (select) => optionsOf(select).slice(0, MAX_OPTIONS).map((option) => clip(tidy(option.text), 80).toWellFormed());
