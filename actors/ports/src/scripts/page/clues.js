// What a page's markup says of a control that has no words on it.
/* exported isWordless, isLigature, cluesOf */

const MAX_CLUES_CHARS = 200;
const MAX_ICON_PARTS = 12;

/** The names of icon sets, and other words that mark a name as an icon's. */
const ICON_WORDS = new Set(
  `icon icons ico ic fa fas far fab fal fad bi mdi ti ri la las pi ph bx bxs uil zmdi ion glyphicon octicon codicon dashicons
  lucide feather tabler heroicon heroicons anticon material symbols svg`.split(/\s+/),
);
/** Words that tell of a control's looks or state, and nothing of what it does. */
const IDLE_WORDS = new Set(
  `btn button buttons js ui mui mat mdc md css sc ng root base wrapper container inner item link image img only default primary
  secondary danger warning success info light dark ghost solid regular outline outlined filled fill round rounded sharp small
  medium large xs sm lg xl fw alt active focus focused hover selected disabled first last true false white black px dp`.split(/\s+/),
);
/** A class that only lays something out or styles it. */
const STYLE_CLASS =
  /[:[/]|^-?(?:[mp][trblxyse]?|[whz]|min|max|size|text|bg|font|flex|grid|col|row|gap|space|order|items|justify|self|align|float|pull|d|inline|block|top|right|bottom|left|inset|border|shadow|ring|opacity|cursor|transition|duration|overflow|select|stroke|shrink|grow|relative|absolute|fixed|sticky|group|hidden|clearfix|has|is)(?:-|$)/;
const ICON_ATTRIBUTES = ["icon", "data-icon", "data-lucide", "data-feather", "data-glyph", "fonticon", "svgicon", "uk-icon"];
const NAME_ATTRIBUTES = ["name", "id", "data-testid", "data-test-id", "data-test", "data-cy", "data-qa", "data-action"];
const HINT_ATTRIBUTES = ["title", "aria-description", "data-tooltip", "data-tip", "data-title", "data-original-title", "data-bs-title"];

/** Whether a label is missing, or only a symbol. @param {string} label */
const isWordless = (label) => !/\d|\p{L}.*\p{L}|\p{Lo}/u.test(label);

/** Whether an icon font draws this element's one word as a picture. @param {Element} node @param {CSSStyleDeclaration} style */
function isLigature(node, style) {
  const word = node.firstChild === node.lastChild ? node.firstChild?.nodeValue : "";
  if (!word || !/^\s*[a-z][a-z\d_]{1,40}\s*$/.test(word)) return false;
  const isDeclared = /^(?:mat|md)-icon$/.test(node.localName) || /(?:material|google)-(?:icons|symbols)/.test(attribute(node, "class"));
  return isDeclared || /^[^,]*(?:icons?|symbols)\b/i.test(style.fontFamily);
}

/** `fa-trashCan` has three. Those with digits are mostly made by a bundler. @param {string} name */
function wordsOfName(name) {
  const pieces = name.slice(0, 100).split(/[^\p{L}\d]+/u).map((piece) => piece.replace(/\d+$/, "")).filter((piece) => !/\d/.test(piece));
  return pieces.flatMap((piece) => piece.split(/(?<=\p{Ll})(?=\p{Lu})/u)).map((word) => word.toLowerCase());
}

/** The words of a name that may say what a control does. @param {string} name */
const tellingWords = (name) =>
  wordsOfName(name).filter((word) => (word.length > 1 || word === "x") && !ICON_WORDS.has(word) && !IDLE_WORDS.has(word)).join(" ");

/** A sprite's fragment, or else the file's name. @param {string} address */
function pictureName(address) {
  if (/^(?:data|blob):/.test(address)) return "";
  const [file, fragment] = address.split("#");
  return fragment || (file.split("?")[0].split("/").at(-1) ?? "").split(".")[0].replaceAll("%20", " ");
}

/** A control and the first elements that it is drawn with. @param {Element} node @param {Element[]} parts */
function partsOf(node, parts = []) {
  parts.push(node);
  for (const child of [...(node.shadowRoot?.children ?? []), ...node.children]) {
    const isShown = !UNREAD.has(child.localName) && getComputedStyle(child).display !== "none";
    if (parts.length < MAX_ICON_PARTS && isShown) partsOf(child, parts);
  }
  return parts;
}

/** @param {Element} node */
const classesOf = (node) => attribute(node, "class").split(/\s+/).filter((name) => !STYLE_CLASS.test(name));

/** @param {Element} part */
function iconNames(part) {
  const style = getComputedStyle(part);
  const styled = [style, getComputedStyle(part, "::before")].map((it) => /url\("(.*?)"\)/.exec(it.backgroundImage + it.maskImage + it.content)?.[1]);
  const linked = part.matches("use, image") ? attribute(part, "href") || attribute(part, "xlink:href") : attribute(part, "src");
  return [
    isLigature(part, style) ? (part.textContent ?? "") : "",
    ...ICON_ATTRIBUTES.map((name) => attribute(part, name)),
    ...classesOf(part).filter((name) => wordsOfName(name).some((word) => ICON_WORDS.has(word))),
    ...[linked, ...styled].map((address) => pictureName(address ?? "")),
  ];
}

/** Its icon's names, its descriptions and its other names, the most telling first. @param {Element} node */
function cluesOf(node) {
  const parts = partsOf(node);
  const root = /** @type {Document} */ (node.getRootNode());
  const described = attribute(node, "aria-describedby").split(" ", 3).map((id) => root.getElementById(id)?.textContent);
  const hints = parts.flatMap((part) => [
    ...[...HINT_ATTRIBUTES, "alt", "aria-label"].map((name) => attribute(part, name)),
    part.localName === "svg" ? part.querySelector("title, desc")?.textContent : "",
    /^"(\p{Extended_Pictographic}\ufe0f?)"$/u.exec(getComputedStyle(part, "::before").content)?.[1],
  ]);
  const names = parts.flatMap((part) => [...NAME_ATTRIBUTES.map((name) => attribute(part, name)), ...classesOf(part)]);
  const clues = [
    ...parts.flatMap(iconNames).map(tellingWords),
    ...[...hints, ...described].map((hint) => clip(tidy(hint), 80)),
    ...names.map(tellingWords),
  ];
  return clip([...new Set(clues)].filter(Boolean).join(", "), MAX_CLUES_CHARS);
}
