// Whether a person could see an element or its text.
/* exported scrolledBy, isOutOfSight, opacityOf, scaleOf */

/** Pages often draw their own over these, and leave the real one out of sight. */
const RESTYLED = "input[type=checkbox], input[type=radio], select";

/** How far the page was scrolled when the latest reading began. */
let scrolledBy = { x: 0, y: 0 };

/** Many pages keep a section transparent until it is scrolled to, and then fade it in. @param {CSSStyleDeclaration} style */
const mayFade = (style) => style.transitionDuration !== "0s" || style.animationName !== "none";

/** @param {Element} node @param {CSSStyleDeclaration} style @param {string} display @param {string} position */
function isOutOfSight(node, style, display, position) {
  if (parseFloat(style.opacity) < 0.05 && !mayFade(style)) return !node.matches(RESTYLED);
  if (display === "inline" || node === document.body || node === document.documentElement) return false;
  const area = node.getBoundingClientRect();
  const isTiny = area.width <= 1 || area.height <= 1;
  const isAway = area.right + scrolledBy.x < -500 || (position !== "static" && area.bottom + scrolledBy.y < -500 && parseFloat(style.top) < -500);
  const isHidden =
    isAway ||
    (position === "fixed" && area.top > innerHeight + 500) ||
    (isTiny && (style.overflowX !== "visible" || style.transform.startsWith("matrix(0, 0, 0, 0") || style.contentVisibility === "hidden")) ||
    (position === "fixed" && (area.left >= innerWidth || area.right <= 0) && !isTiny) ||
    (position !== "static" && /^rect\((?:[01]px,? ?){4}/.test(style.clip)) ||
    /^(?:inset\((?:50|100)%\)|circle\(0)/.test(style.clipPath);
  return isHidden && !node.matches(RESTYLED);
}

/** How much of an element shows through, once any fading is over. @param {CSSStyleDeclaration} style */
function opacityOf(style) {
  const filter = style.filter;
  const opacity = parseFloat(style.opacity) * (filter === "none" ? 1 : parseFloat(/opacity\((.*?)\)/.exec(filter)?.[1] ?? "1"));
  return opacity < 1 && !mayFade(style) ? opacity : 1;
}

/** By how much it and its ancestors are shrunk, likewise.
 * @param {Element} node @param {CSSStyleDeclaration} style @param {number} outer */
function scaleOf(node, style, outer) {
  if ((style.transform === "none" && style.scale === "none") || !(node instanceof HTMLElement) || mayFade(style)) return outer;
  const { width, height } = node.getBoundingClientRect();
  // Going by area, a turned element is as large as it was.
  return node.offsetWidth && node.offsetHeight ? Math.sqrt((width * height) / (node.offsetWidth * node.offsetHeight)) : outer;
}
