// Puts a reading together.
/* exported listed, read */

const MAX_CHARS = 400_000;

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
  return controls.filter((control) => {
    const { node, role, label, text, listens, wraps } = control;
    const isWrapper = role === "Plain" && (listens ? wraps || tidy(text).length > 150 : wraps && !text.trim());
    if (isWrapper || (!label && addressOf(node) && labelled.has(addressOf(node)))) return false;
    if (!TYPED_ROLES.has(role) && isWordless(label) && wordless++ < MAX_CONTROLS) control.clues = cluesOf(node);
    return label || control.clues || (role !== "Link" && role !== "Plain") || node.matches("svg, img") || node.querySelector("svg, img");
  });
}

/** @param {boolean} hasDrawn */
function read(hasDrawn) {
  const found = survey();
  const { lines, rest } = mainText(found.root);
  for (const control of found.controls) control.label = clip(labelOf(control, found.labels), 150);
  const useful = usefulControls(found.controls);
  const addresses = new Set();
  const ordered = useful.sort((a, b) => rankOf(a.box) - rankOf(b.box)).filter(({ node, label }) => {
    const address = addressOf(node);
    return !address || addresses.size < addresses.add(`${address} ${label}`).size;
  });
  const controls = ordered.slice(0, MAX_CONTROLS);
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
      const [options, format] = [node instanceof HTMLSelectElement ? optionTexts(node) : [], formatOf(node)];
      return options.length || format ? [{ handle: handleOf(node), options, format }] : [];
    }),
    frames: [...new Set(found.frames)].filter((frame) => frame.length <= MAX_ADDRESS).slice(0, 8),
    scroll: {
      pixels: scrolled,
      chars: passed.reduce((sum, line) => sum + [...line.text].length + 1, 0),
      elements: scrolled && Math.max(controls.findIndex(({ node, box }) => rankOf(box) > 0 && isAhead(node)), 0),
    },
    truncated: found.truncated || text.length > MAX_CHARS || ordered.length > MAX_CONTROLS,
  };
  watch();
  // Cutting a string can leave half of a surrogate pair, which is not Unicode.
  const whole = (/** @type {string} */ _, /** @type {unknown} */ value) => (typeof value === "string" ? value.toWellFormed() : value);
  return JSON.stringify({ page, secrets: secretValues(), patience: patience(text, hasDrawn), owed: timeOwed(text) }, whole);
}
