// Tidying a page's strings.
/* exported MAX_ADDRESS, PRICE, tidy, clip, fold, attribute */

const MAX_ADDRESS = 8_000;
const INVISIBLE = /[\p{Cc}\u00ad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff\u{e0000}-\u{e007f}]/gu;
const PRICE = /[€$£¥₹] ?\d|\d ?(?:[€$£¥₹]|(?:EUR|USD|GBP|euros?)\b)|\b(?:EUR|USD|GBP) ?\d/;

/** @param {string | null | undefined} text */
const tidy = (text) => (text ?? "").replace(/\s+/g, " ").replace(INVISIBLE, "").trim();
/** @param {string} text @param {number} limit */
const clip = (text, limit) => (text.length > limit ? `${text.slice(0, limit)}…` : text);
/** @param {string} text */
const fold = (text) => tidy(text).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
/** A form's fields hide its own properties of the same name. @param {Element} node @param {string} name */
const attribute = (node, name) => Element.prototype.getAttribute.call(node, name) ?? "";
