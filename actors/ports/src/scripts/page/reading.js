// Puts a reading together.
/* exported MAX_CHARS, listed, read */

const MAX_CHARS = 400_000;
const MAX_POP_UP_CONTROLS = 60;
const MAX_NOTICES = 4;

/** The controls of the latest reading. @type {Map<number, Control>} */
let listed = new Map();

/** The language that the markup declares, or nothing. */
function declaredLanguage() {
  const header = document.querySelector("meta[http-equiv=content-language i]");
  const declared = [attribute(rootElement(), "lang"), attribute(rootElement(), "xml:lang"), document.body?.lang, header?.getAttribute("content")];
  return declared.map(tidy).find(Boolean)?.slice(0, 100) ?? "";
}

/** Leaves out what only wraps other controls, shows nothing, or is a picture beside a link to the same place.
 * Those that stay get their clues. @param {Control[]} controls */
function usefulControls(controls) {
  const labelled = new Set(controls.map(({ node, label }) => label && addressOf(node)));
  let wordless = 0;
  return controls.filter((control, index) => {
    const { node, role, label, text, listens, wraps, isRow } = control;
    if (role === "Frame" || role === "Pane") return true;
    if (role === "Hover") {
      // The pointer on a menu's title is on the menu too.
      const title = controls.slice(index + 1, index + 3).find((next) => next.label && node.contains(next.node));
      const isTitled = title && label.startsWith(title.label) && (label === title.label || control.box.linked >= label.length * 0.8);
      if (isTitled) title.hovers = true;
      return !!label && !isTitled;
    }
    const isWrapper = role === "Plain" && (listens && !isRow ? wraps || tidy(text).length > 150 : wraps && !text.trim());
    const isToast = role === "Plain" && NAMED_NOTICE.test(wordsOfNames(node)) && control.box.node === node && rankOf(control.box) === 0;
    if (isWrapper || isToast || (!label && role === "Plain" && node.matches("th, tr")) || (!label && addressOf(node) && labelled.has(addressOf(node)))) return false;
    if (!TYPED_ROLES.has(role) && isWordless(label) && wordless++ < MAX_CONTROLS) control.clues = cluesOf(node);
    else if (role === "Plain" && isHeading(node)) control.clues = "heading";
    else if (isDropDown(control)) control.clues = ["drop-down", givenName(node.querySelector("[role=combobox]") ?? node) || wordsBeside(control, [])].filter(Boolean).join(", ");
    return label || control.clues || (role !== "Link" && role !== "Plain") || node.matches("svg, img") || node.querySelector("svg, img");
  });
}

/** @param {Survey} found */
function labelControls({ controls, labels }) {
  const boxes = controls.filter(({ role }) => role === "Checkbox");
  let place = 0;
  for (const control of controls) {
    const neighbours = control.role === "Checkbox" ? [boxes[place - 1], boxes[++place]] : [];
    control.label = clip(labelOf(control, labels, () => wordsBeside(control, neighbours)), 150);
  }
}

/** Pop-ups first, then the main content. A pop-up's long list goes last, so that it hides neither its buttons nor the page.
 * @param {Control[]} controls */
function inListOrder(controls) {
  let inPopUps = 0;
  const ranked = controls.map((control) => {
    const rank = rankOf(control.box);
    const isSurplus = rank === 0 && control.role !== "Frame" && ++inPopUps > MAX_POP_UP_CONTROLS && control.role !== "Button";
    return { control, rank: isSurplus ? 4 : rank };
  });
  const addresses = new Set();
  return ranked.sort((a, b) => a.rank - b.rank).map(({ control }) => control).filter(({ node, label }) => {
    const address = addressOf(node);
    return !address || addresses.size < addresses.add(`${address} ${label}`).size;
  });
}

/** @param {boolean} hasDrawn */
function read(hasDrawn) {
  dropAct();
  const found = survey();
  const { lines, rest } = mainText(found.root);
  labelControls(found);
  const ordered = inListOrder(usefulControls(found.controls));
  const frames = describeFrames(ordered);
  const controls = ordered.filter(({ role }) => role !== "Frame").slice(0, MAX_CONTROLS);
  tellApart(controls);
  listed = new Map(controls.map((control) => [handleOf(control.node), control]));

  const scrolled = Math.round(Math.max(scrolledPane?.scrollTop ?? 0, 0));
  /** @param {Element} node */
  const isAhead = (node) => !scrolled || node.getBoundingClientRect().bottom > 0;
  const passed = lines.slice(0, Math.max(lines.findIndex((line) => isAhead(line.box.node)), 0));
  const [text, restText] = [lines, rest].map((some) => some.map((line) => line.text).join("\n"));
  const focus = focused();
  const page = {
    url: location.href.slice(0, MAX_ADDRESS),
    title: clip(tidy(document.title), 200),
    language: declaredLanguage(),
    text: text.slice(0, MAX_CHARS),
    rest: restText.slice(0, MAX_CHARS / 4),
    pop_up: rest.filter((line) => rankOf(line.box) === 0).map((line) => line.text).join(" ").slice(0, 2_000),
    elements: controls.map((control) => describe(control, focus)),
    forms: describeForms(controls),
    constraints: controls.flatMap(({ node }) => {
      const select = selectOf(node);
      const [options, format] = [select ? optionTexts(select) : [], formatOf(node)];
      return options.length || format ? [{ handle: handleOf(node), options, format }] : [];
    }),
    remarks: controls.flatMap(remarksOn),
    scroll: {
      pixels: scrolled,
      chars: passed.reduce((sum, line) => sum + [...line.text].length + 1, 0),
      elements: scrolled && Math.max(controls.findIndex(({ node, box }) => rankOf(box) > 0 && isAhead(node)), 0),
    },
    truncated: found.truncated || text.length > MAX_CHARS || ordered.length > MAX_CONTROLS,
  };
  const notices = found.notices.filter((box) => box.chars && box.chars < 300).map((box) => linesOf(box, () => true).map((line) => line.text));
  const isBlank = !ordered.length && (!text || (text.length < 100 && LOADING.test(text)));
  const isVeiled = isBlank && window === top && veils().length > 0;
  const reading = {
    page, frames, origin, secrets: secretValues(), is_veiled: isVeiled,
    notices: notices.flat().filter((line) => !LOADING.test(line)).slice(0, MAX_NOTICES),
    // A page that is only its frames is not an empty one.
    patience: patience(text || (frames.length ? "…" : ""), hasDrawn, isVeiled), owed: timeOwed(text),
  };
  watch();
  // Cutting a string can leave half of a surrogate pair, which is not Unicode.
  const whole = (/** @type {string} */ _, /** @type {unknown} */ value) => (typeof value === "string" ? value.toWellFormed() : value);
  return JSON.stringify(reading, whole);
}
