// Whether a person could see an element or its text.
/* exported scrolledBy, isOutOfSight, blendsIn */

/** Pages often draw their own over these, and leave the real one out of sight. */
const RESTYLED = "input[type=checkbox], input[type=radio], select";

/** @type {Map<string, boolean>} */
const blends = new Map();
/** How far the page was scrolled when the latest reading began. */
let scrolledBy = { x: 0, y: 0 };

/** @param {Element} node @param {CSSStyleDeclaration} style @param {string} display @param {string} position */
function isOutOfSight(node, style, display, position) {
  // Many pages keep a section transparent until it is scrolled to, and then fade it in.
  const isClear = parseFloat(style.opacity) < 0.05 && style.transitionDuration === "0s" && style.animationName === "none";
  if (isClear) return !node.matches(RESTYLED);
  if (display === "inline" || node === document.body || node === document.documentElement) return false;
  const area = node.getBoundingClientRect();
  const isTiny = area.width <= 1 || area.height <= 1;
  const isAway = area.right + scrolledBy.x < -500 || (position !== "static" && area.bottom + scrolledBy.y < -500 && parseFloat(style.top) < -500);
  const isHidden =
    isAway ||
    (isTiny && (style.overflowX !== "visible" || style.transform.startsWith("matrix(0, 0, 0, 0") || style.contentVisibility === "hidden")) ||
    (position === "fixed" && (area.left >= innerWidth || area.right <= 0) && !isTiny) ||
    (position !== "static" && /^rect\((?:[01]px,? ?){4}/.test(style.clip)) ||
    /^(?:inset\((?:50|100)%\)|circle\(0)/.test(style.clipPath);
  return isHidden && !node.matches(RESTYLED);
}

/** Whether text in one colour can't be made out against the other. @param {string} colour @param {string} backdrop */
function blendsIn(colour, backdrop) {
  const pair = colour + backdrop;
  if (!blends.has(pair)) {
    const [front, back] = [colour, backdrop].map((it) => (it.startsWith("rgb") ? (it.match(/[\d.]+/g) ?? []).map(Number) : []));
    blends.set(pair, back.length === 3 && front.length >= 3 && back.every((value, index) => Math.abs(value - front[index]) < 8));
  }
  return blends.get(pair);
}
