// Clicks and hovers. The engine's own pointer does it if it can reach the control, and events from here if not.
/* exported aim, endClick, endHover */

const CLICK_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];
/** A real click on these opens a list of the engine's own, which is no part of the page. */
const OPENS_PICKER = "select, input:is([type=date], [type=time], [type=datetime-local], [type=month], [type=week], [type=color], [list])";

/** @param {Element} node */
function middleOf(node) {
  const area = [...node.getClientRects()].find((it) => it.width && it.height) ?? node.getBoundingClientRect();
  const [left, right] = [Math.max(area.left, 0), Math.min(area.right, innerWidth)];
  return { x: (left + right) / 2, y: (Math.max(area.top, 0) + Math.min(area.bottom, innerHeight)) / 2 };
}

/** What a pointer there is on, if that is the control or a part of it that is no other control.
 * @param {HTMLElement} node @param {{x: number, y: number}} point */
function partAt(node, { x, y }) {
  const hit = /** @type {Document} */ (node.getRootNode()).elementFromPoint(x, y);
  for (let inner = hit; inner && node.contains(inner); inner = inner.parentElement) {
    if (inner === node) return hit;
    const isAnchor = inner.matches("a[href^='#']") && !handles.has(inner);
    if (!isAnchor && (handles.has(inner) || inner.matches("a, button, input, label, iframe"))) break;
  }
  return null;
}

/** Begins a click or a hover, and says where the pointer should go, if it can get at the control.
 * @param {number} handle @param {string | null} address @param {boolean} maySubmit @param {boolean} clicks */
function aim(handle, address, maySubmit, clicks) {
  const begun = beginAct(handle, address, maySubmit);
  if (!begun) return JSON.stringify("Gone");
  const { node } = begun;
  const point = middleOf(node);
  const root = /** @type {Document} */ (node.getRootNode());
  const part = partAt(node, point);
  begun.target = part ?? node;
  if (!clicks) return JSON.stringify({ Aimed: node.contains(root.elementFromPoint(point.x, point.y)) ? point : null });
  // The pointer's coming may itself bring up a button in that place, which nobody has judged.
  guard(begun, CLICK_EVENTS, (event) => {
    const hit = event.composedPath().find((it) => it instanceof Element && it.getRootNode() === root);
    // What follows from the click, such as a label's on its box, is the page's own doing.
    return begun.arrived.has("click") || (hit instanceof Element && node.contains(hit) && hit.contains(part));
  });
  return JSON.stringify({ Aimed: part && !node.matches(OPENS_PICKER) ? point : null });
}

/** @param {Element} target @param {string} name @param {{x: number, y: number}} point */
function sendPointer(target, name, { x, y }) {
  const init = {
    bubbles: !/enter|leave/.test(name), cancelable: true, composed: true, view: window, detail: 1, pointerType: "mouse",
    isPrimary: true, clientX: x, clientY: y, buttons: name.endsWith("down") ? 1 : 0,
  };
  return target.dispatchEvent(name.startsWith("pointer") ? new PointerEvent(name, init) : new MouseEvent(name, init));
}

/** The element that a pretended pointer is on, and those around it, from the inside out. @type {Element[]} */
let pretended = [];

/** @param {Element | null} target @param {{x: number, y: number}} point */
function pretendPointerOn(target, point) {
  const [left, entered] = [pretended, [...lineage(target)]];
  pretended = entered;
  /** @param {string} phase @param {Element[]} nodes */
  const tell = (phase, nodes) => nodes.forEach((node) => ["pointer", "mouse"].forEach((kind) => sendPointer(node, kind + phase, point)));
  tell("out", left.slice(0, 1));
  tell("leave", left.filter((node) => !entered.includes(node)));
  styleAsHovered(left, entered);
  tell("over", entered.slice(0, 1));
  tell("enter", entered.filter((node) => !left.includes(node)).reverse());
  tell("move", entered.slice(0, 1));
}

/** Sends what the pointer didn't to the very element that was judged, whatever is drawn over it.
 * @param {boolean} wasReal */
function endClick(wasReal) {
  if (!act) return JSON.stringify("Gone");
  const { node, target, arrived, hasStrayed } = act;
  const point = middleOf(node);
  act.isUnguarded = true;
  if (!wasReal) for (const name of ["pointerover", "mouseover", "pointermove", "mousemove"]) sendPointer(target, name, point);
  for (const name of wasReal && !hasStrayed ? [] : CLICK_EVENTS.filter((it) => !arrived.has(it))) {
    if (sendPointer(target.isConnected ? target : node, name, point) && name === "mousedown") node.focus({ preventScroll: true });
  }
  return endAct();
}

/** @param {boolean} wasReal */
function endHover(wasReal) {
  if (!act) return JSON.stringify("Gone");
  pretendPointerOn(wasReal ? null : act.target, middleOf(act.node));
  return endAct();
}
