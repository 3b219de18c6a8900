// Whether text stands out from what is behind it.
/* exported WHITE, forgetPaint, channelsOf, backdropOf, isLegible */

/** A smaller difference in every channel, out of 255, can't be made out. */
const LEAST_DIFFERENCE = 24;
const LEAST_FONT_PIXELS = 4;
const MAX_PAINT_SEARCH = 20_000;
const WHITE = [255, 255, 255];

/** @type {Map<string, number[]>} */
const parsedColours = new Map();
/** What has a picture or a background, found once in a reading and only if needed.
 * @type {{node: Element, area: DOMRect}[] | undefined} */
let painted;
const forgetPaint = () => (painted = undefined);

/** Red, green and blue out of 255, and alpha out of 1. @param {string} colour */
function channelsOf(colour) {
  let channels = parsedColours.get(colour);
  if (channels) return channels;
  if (colour.startsWith("rgb")) channels = [...(colour.match(/[\d.]+/g) ?? []).map(Number), 1].slice(0, 4);
  else {
    // A canvas converts from any other colour space. What is no colour, such as a gradient, comes out grey.
    const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }));
    canvas.fillStyle = "gray";
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    channels = [...canvas.getImageData(0, 0, 1, 1).data].map((value, index) => (index < 3 ? value : value / 255));
  }
  parsedColours.set(colour, channels);
  return channels;
}

/** The colour behind an element's text, going by its ancestors, or null if that can't be told.
 * @param {CSSStyleDeclaration} style @param {number[] | null} outer */
function backdropOf(style, outer) {
  const own = channelsOf(style.backgroundColor);
  const alpha = own[3];
  if ((!outer && alpha < 1) || style.backgroundImage !== "none") return null;
  return outer && alpha < 1 ? outer.map((value, index) => value + (own[index] - value) * alpha) : own.slice(0, 3);
}

/** Whether anything but its ancestors' backgrounds may be drawn behind it. @param {Element} node */
function isOverPaint(node) {
  for (let /** @type {Element | null} */ outer = node; outer; outer = outer.parentElement) {
    for (const part of ["::before", "::after"]) {
      if (!/^(?:none|normal)$/.test(getComputedStyle(outer, part).content)) return true;
    }
  }
  if (!painted) {
    const all = document.querySelectorAll("*");
    if (all.length > MAX_PAINT_SEARCH) return true;
    /** @param {Element} other */
    const isPainted = (other) => {
      const style = getComputedStyle(other);
      const isPicture = other.shadowRoot || /^(?:img|video|canvas|svg|iframe|object)$/.test(other.localName);
      return isPicture || style.backgroundImage !== "none" || channelsOf(style.backgroundColor)[3] > 0;
    };
    painted = [...all].filter(isPainted).map((other) => ({ node: other, area: other.getBoundingClientRect() }));
  }
  const { left, right, top, bottom } = node.getBoundingClientRect();
  return painted.some(({ node: other, area }) =>
    area.left < right && area.right > left && area.top < bottom && area.bottom > top && !other.contains(node) && !node.contains(other));
}

/** Whether the text directly in an element is large enough, and unlike enough what is behind it.
 * @param {Element} node @param {CSSStyleDeclaration} style @param {Scope} scope */
function isLegible(node, style, { backdrop, floats, opacity, scale, stencil }) {
  if (parseFloat(style.fontSize) * scale < LEAST_FONT_PIXELS) return false;
  const ink = channelsOf(node instanceof SVGElement ? style.fill : style.webkitTextFillColor);
  const difference = backdrop ? Math.max(...backdrop.map((value, index) => Math.abs(value - ink[index]))) : 255;
  const strength = ink[3] * opacity;
  if (difference * strength >= LEAST_DIFFERENCE) return true;
  if (opacity * 255 < LEAST_DIFFERENCE) return false;
  if (stencil || parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  const hasText = () => [...node.childNodes].some((child) => child instanceof Text && child.data.trim());
  return strength * 255 >= LEAST_DIFFERENCE && (!hasText() || node instanceof SVGElement || (floats && isOverPaint(node)));
}
