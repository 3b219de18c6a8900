// Answers. The app has parsed the Markdown already, and only these elements can come of it.

const MARKDOWN_TAGS = /** @type {const} */ ([
  ...["p", "h2", "h3", "blockquote", "pre", "ol", "ul", "li", "table", "tr", "th", "td"],
  ...["em", "strong", "s", "code", "br", "hr"],
]);
const MAX_NESTING = 40;
const BARE_ADDRESS = /(https?:\/\/[^\s<>"“”«»]*[^\s<>"“”«».,;:!?)\]])/;

/** @param {Piece[]} pieces */
function markdown(pieces) {
  /** @type {HTMLElement[]} */
  const open = [h("div", { class: "prose" })];
  for (const piece of pieces) {
    const parent = open[Math.min(open.length - 1, MAX_NESTING)];
    if (piece === null) open.pop();
    else if (typeof piece === "string")
      parent.append(...(parent.closest("a, pre, code") ? [piece] : linked(piece)));
    else {
      const tag = /** @type {"p"} */ (MARKDOWN_TAGS.find((known) => known === piece.tag) ?? "span");
      open.push(parent.appendChild(piece.url ? link(piece.url) : h(tag, { start: piece.start })));
    }
  }
  return open[0];
}

/**
 * Plain text, with its web addresses as links.
 * @param {string} text
 */
function linked(text) {
  return text.split(BARE_ADDRESS).map((part, index) => (index % 2 ? link(part, part) : part));
}

/**
 * It has no `href`, so nothing can make the window follow it. The app opens it in the person's browser.
 * @param {string} url
 * @param {string} [label]
 */
function link(url, label) {
  const click = () => ask("openLink", { url });
  const keydown = (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && click();
  return h("a", { role: "link", tabindex: 0, title: url, click, keydown }, label);
}
