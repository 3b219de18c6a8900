// The tree of blocks that a page is read as, and what each block is for.
/* exported named, NAMED_AD, NAMED_NOTICE, NAMED_SLIDES, wordsOfNames, isBox, newBox, useOf, shapeOf */

/** @param {string} names */
const named = (names) => new RegExp(`(?:^|[^a-z])(?:${names.trim().split(/\s+/).join("|")})s?(?:[^a-z]|$)`);
// Words in a class or an id, by what they say that a block is for.
const NAMED_FRAME = named(`nav navbar navigation (?:site|page|global|main|sub|pre)?footer rodape breadcrumb masthead toolbar skip`);
const NAMED_POPUP = named(`consent gdpr cookie.?(?:banner|bar|notice|law) modal popup`);
const NAMED_TALK = named(`comment(?:s?(?:list|form|area|box|section|container))? comentario disqus`);
const NAMED_AD = named(`ad advert advertisement publicidade sponsor sponsored promo outbrain taboola
  share(?:bar|box|button|link|tool)? sharing newsletter subscribe signup`);
const NAMED_PLAYER = named(`(?:video|audio|media).?(?:player|control) player.?control control.?bar`);
const NAMED_ASIDE = named(`sidebar aside related[a-z]* relacionad[ao] recommended recommendation popular trending`);
const NAMED_TRIM = named(`byline author bio meta dateline timestamp tag menu pagination pager header
  credit cta tool action print noprint social banner widget`);
const NAMED_SLIDES = named(`gallery galeria slide.?show carousel`);
const NAMED_NOTICE = named(`toast snackbar snack flash`);

/** Its classes and its id, as words in lower case. @param {Element} node */
const wordsOfNames = (node) => `${attribute(node, "class")} ${attribute(node, "id")}`.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();

/** A section's id is often made from its heading, and then tells its subject and not its use. @param {Element} node */
function isNamedAfterHeading(node) {
  const lettersOf = (/** @type {string | null | undefined} */ text) => fold(text ?? "").replace(/\P{L}/gu, "");
  const id = attribute(node, "id");
  return id.split(/[-_]/).length > 2 && lettersOf(id) === lettersOf(node.querySelector("h1, h2, h3, h4, h5, h6")?.textContent);
}

/** @param {Box | Line} part @returns {part is Box} */
const isBox = (part) => "parts" in part;

/** @param {Element} node @param {Box | null} parent @returns {Box} */
const newBox = (node, parent) => ({
  node, parent, parts: [], shape: "", use: "", anchored: false, priced: false, lists: false,
  chars: 0, linked: 0, prose: 0, score: 0, scored: 0, rank: -1,
});

/** @param {string} words @returns {Box["use"]} */
function useByName(words) {
  if (NAMED_POPUP.test(words)) return "popup";
  if (NAMED_PLAYER.test(words)) return "ad";
  if (NAMED_TALK.test(words)) return "talk";
  if (NAMED_FRAME.test(words)) return /(?:card|item|product|entry|post|article|panel|table)[-_ ]*footer/.test(words) ? "trim" : "frame";
  if (NAMED_AD.test(words)) return "ad";
  if (NAMED_ASIDE.test(words)) return "aside";
  return NAMED_TRIM.test(words) ? "trim" : "";
}

/** @param {Element} node @param {string} role @param {string} position @param {string} words Those of its names.
 * @returns {Box["use"]} */
function useOf(node, role, position, words) {
  const tag = node.localName;
  // One that says that it is hidden waits to be opened, as a video player's do.
  if (tag === "dialog" || role.endsWith("dialog")) return attribute(node, "aria-hidden") === "true" ? "frame" : "popup";
  if (tag === "nav" || /^(?:navigation|contentinfo|banner|menubar)$/.test(role)) return "frame";
  if (tag === "footer") return node.closest("article, li, blockquote, figure") ? "trim" : "frame";
  if (tag === "aside" || role === "complementary") return "aside";
  const use = words.length > 1 && !/^h[1-6]$/.test(tag) ? useByName(words) : "";
  if (use && (!isNamedAfterHeading(node) || useByName(attribute(node, "class").toLowerCase()))) return use;
  if (tag === "header" || tag === "form") return "trim";
  if (attribute(node, "aria-hidden") === "true") return "ad";
  return position === "fixed" ? "popup" : "";
}

/** @param {Element} node @param {string} display @param {CSSStyleDeclaration} style @returns {Box["shape"]} */
function shapeOf(node, display, style) {
  if (display === "table-row" || node.localName === "tr" || attribute(node, "role") === "row") return "row";
  if (display === "table-cell") return "cell";
  if (/^h[1-6]$/.test(node.localName)) return "heading";
  if (node.localName === "pre") return "code";
  return display === "flex" && style.flexDirection === "row" ? "strip" : "";
}
