// The tree of blocks that a page is read as, and what each block is for.
/* exported named, isBox, newBox, useOf, shapeOf */

/** @param {string} names */
const named = (names) => new RegExp(`(?:^|[^a-z])(?:${names.trim().split(/\s+/).join("|")})s?(?:[^a-z]|$)`);
// Words in a class or an id, by what they say that a block is for.
const NAMED_FRAME = named(`nav navbar navigation footer rodape breadcrumb masthead toolbar skip`);
const NAMED_POPUP = named(`consent gdpr cookie.?(?:banner|bar|notice|law) modal popup`);
const NAMED_TALK = named(`comment comentario disqus`);
const NAMED_AD = named(`ad advert advertisement publicidade sponsor sponsored promo outbrain taboola
  share sharing newsletter subscribe signup`);
const NAMED_ASIDE = named(`sidebar aside related relacionad[ao] recommended recommendation popular trending`);
const NAMED_TRIM = named(`byline author bio meta dateline timestamp tag menu pagination pager header
  credit cta tool action print noprint social banner widget`);

/** @param {Box | Line} part @returns {part is Box} */
const isBox = (part) => "parts" in part;

/** @param {Element} node @param {Box | null} parent @returns {Box} */
const newBox = (node, parent) => ({
  node, parent, parts: [], shape: "", use: "", anchored: false, priced: false, lists: false,
  chars: 0, linked: 0, prose: 0, score: 0, rank: -1,
});

/** @param {Element} node @param {string} role @param {string} position @returns {Box["use"]} */
function useOf(node, role, position) {
  const tag = node.localName;
  if (tag === "dialog" || role.endsWith("dialog")) return "popup";
  if (tag === "nav" || /^(?:navigation|contentinfo|banner|menubar)$/.test(role)) return "frame";
  if (tag === "footer") return node.closest("article, li, blockquote, figure") ? "trim" : "frame";
  if (tag === "aside" || role === "complementary") return "aside";
  const names = `${attribute(node, "class")} ${attribute(node, "id")}`;
  if (names.length > 1 && !/^h[1-6]$/.test(tag)) {
    const words = names.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
    if (NAMED_POPUP.test(words)) return "popup";
    if (NAMED_TALK.test(words)) return "talk";
    if (NAMED_FRAME.test(words)) return /(?:card|item|product|entry|post|article|panel|table)[-_ ]*footer/.test(words) ? "trim" : "frame";
    if (NAMED_AD.test(words)) return "ad";
    if (NAMED_ASIDE.test(words)) return "aside";
    if (NAMED_TRIM.test(words)) return "trim";
  }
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
