// Tells of a page's frames. Each is read by a copy of this script of its own.
/* exported frameOf, describeFrames, awaitsFrame, isLeaving, through */

const MAX_FRAMES = 8;
/** A smaller one shows a person nothing. */
const LEAST_FRAME_PIXELS = 20;
const FRAME_LOAD_LIMIT = 3_000;

/** The frames of the latest reading. @type {Map<number, HTMLIFrameElement>} */
let listedFrames = new Map();
/** Until when each may be waited for. @type {WeakMap<EventTarget, number>} */
const framesDue = new WeakMap();

document.addEventListener("load", ({ target }) => {
  if (!(target instanceof HTMLIFrameElement)) return;
  framesDue.set(target, 0);
  noteChange();
}, true);

let leftAt = -Infinity;
// The engine tells only of the tab's own navigations.
if (window !== top) addEventListener("beforeunload", () => (leftAt = performance.now()));
const isLeaving = () => performance.now() < leftAt + FRAME_LOAD_LIMIT;

/** @param {number} handle */
const frameOf = (handle) => listedFrames.get(handle);

/** As Rust's `Embedded`. @param {Control[]} ordered The controls, with the frames in their places among them. */
function describeFrames(ordered) {
  const places = ordered.flatMap((control, index) => (control.role === "Frame" ? [{ control, index }] : [])).slice(0, MAX_FRAMES);
  listedFrames = new Map(places.map(({ control: { node } }) => [handleOf(node), /** @type {HTMLIFrameElement} */ (node)]));
  return places.map(({ control: { node, box, label }, index }, earlier) => {
    const { width, height } = node.getBoundingClientRect();
    const source = /** @type {HTMLIFrameElement} */ (node).src;
    let isAd = NAMED_AD.test(wordsOfNames(node));
    for (let /** @type {Box | null} */ outer = box; outer; outer = outer.parent) isAd ||= outer.use === "ad";
    return {
      handle: handleOf(node),
      source: source.startsWith("http") && source.length <= MAX_ADDRESS ? source : "about:blank",
      label,
      place: index - earlier,
      part: ["PopUp", "Main"][rankOf(box)] ?? "Rest",
      is_wanted: !isAd && Math.min(width, height) >= LEAST_FRAME_PIXELS,
    };
  });
}

/** Whether a frame still holds the empty document that it starts with. */
function awaitsFrame() {
  const isLoaded = document.readyState === "complete" && !actedAt;
  return [...listedFrames.values()].filter((frame) => {
    if (!framesDue.has(frame)) framesDue.set(frame, isLoaded ? 0 : performance.now() + FRAME_LOAD_LIMIT);
    const isBlank = frame.src.startsWith("http") && frame.loading !== "lazy" && frame.contentDocument?.URL === "about:blank";
    return isBlank && !isLoaded && performance.now() < (framesDue.get(frame) ?? 0);
  }).length > 0;
}

/** Where a point of a frame is in this document, or null if it is covered.
 * @param {number} handle @param {{x: number, y: number}} point */
function through(handle, point) {
  const frame = frameOf(handle);
  if (!frame) return JSON.stringify(null);
  const [area, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
  const x = area.left + frame.clientLeft + parseFloat(style.paddingLeft) + point.x;
  const y = area.top + frame.clientTop + parseFloat(style.paddingTop) + point.y;
  return JSON.stringify(/** @type {Document} */ (frame.getRootNode()).elementFromPoint(x, y) === frame ? { x, y } : null);
}
