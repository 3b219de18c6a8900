// One walk over all that shows.
/* exported UNREAD, rootElement, survey */

const MAX_NODES = 300_000;
const MAX_DEPTH = 600;
const UNREAD = new Set(
  "script style noscript template head canvas video audio object embed datalist map rt rp title desc defs symbol".split(" "),
);

/** A script can remove it, and the page is then read as an empty one. */
const rootElement = () => document.documentElement ?? document.createElement("html");

/** Walks the tree as it is drawn: through open shadow roots and slots.
 * @returns {Survey} */
function survey() {
  const page = rootElement();
  const root = newBox(page, null);
  /** @type {Survey} */
  const found = { root, controls: [], frames: [], labels: new Map(), truncated: false };
  let [pending, linked, previous, nodes] = ["", 0, "", 0];
  // Text since the last control, which may be the next one's label.
  let recent = "";
  let afterElement = false;
  const listening = listeningElements();
  scrolledBy = { x: scrollX, y: scrollY };

  /** @param {Box} box @param {boolean} code */
  const endLine = (box, code) => {
    if (!pending) return;
    for (const text of code ? pending.split("\n").map(tidy) : [tidy(pending)]) {
      if (text) box.parts.push({ text, linked: Math.min(linked, text.length) });
    }
    previous = recent.trim() || previous;
    [pending, linked, recent] = ["", 0, ""];
  };

  /** @param {string} text @param {Scope} scope */
  const write = (text, scope) => {
    pending += text;
    if (!scope.control || scope.control.listens) recent += text;
    if (scope.control && scope.control.text.length < 1000) scope.control.text += text;
    if (scope.control && scope.control.role !== "Plain") linked += text.trim().length;
  };

  /** @param {Element} node @param {Scope} scope @param {number} depth */
  const visitChildren = (node, scope, depth) => {
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    for (const child of slotted) visit(child, scope, depth + 1);
    if (slotted.length) return;
    const isShut = node instanceof HTMLDetailsElement && !node.open;
    for (let child = (node.shadowRoot ?? node).firstChild; child && nodes <= MAX_NODES; child = child.nextSibling) {
      if (!isShut || child.nodeName === "SUMMARY") visit(child, scope, depth + 1);
    }
  };

  /** @param {Node} node @param {Scope} outer @param {number} depth */
  const visit = (node, outer, depth) => {
    if (++nodes > MAX_NODES || depth > MAX_DEPTH) found.truncated = true;
    else if (node instanceof Text && outer.legible) {
      write(node.data, outer);
      afterElement = false;
    } else if (node instanceof Element && !UNREAD.has(node.localName)) visitElement(node, outer, depth);
  };

  /** @param {Element} node @param {Scope} outer @param {number} depth */
  const visitElement = (node, outer, depth) => {
    const tag = node.localName;
    if (tag === "br") return endLine(outer.box, outer.code);
    const style = getComputedStyle(node);
    const display = style.display;
    const position = display === "none" ? "" : style.position;
    if (!position || attribute(node, "hidden") === "until-found" || (display !== "contents" && isOutOfSight(node, style, display, position))) {
      const select = replacedSelect(node);
      const [before, box] = [recent.trim() || previous, outer.box];
      if (select) found.controls.push({ node: select, role: "Select", box, text: "", before, label: "", clues: "", group: "", listens: false, wraps: false });
      return;
    }
    const shows = style.visibility === "visible";
    if (node instanceof HTMLIFrameElement || tag === "frame") {
      const source = /** @type {HTMLIFrameElement} */ (node).src;
      if (shows && node.clientWidth > 1 && node.clientHeight > 1) found.frames.push(source || "about:blank");
      return;
    }

    const scope = { ...outer, pointer: style.cursor === "pointer" };
    scope.backdrop = backdropOf(style, outer.backdrop);
    scope.floats = channelsOf(style.backgroundColor)[3] < 1 && (outer.floats || position !== "static");
    scope.stencil ||= !scope.backdrop && style.backgroundClip.includes("text");
    scope.opacity *= opacityOf(style);
    if (display !== "inline") scope.scale = scaleOf(node, style, outer.scale);
    scope.legible = shows && isLegible(node, style, scope);
    if (display !== "inline" && style.textIndent.startsWith("-") && parseFloat(style.textIndent) < -500) scope.legible = false;

    const role = attribute(node, "role");
    const isBlock = !/^(?:inline|contents|ruby|math)/.test(display);
    if (isBlock) {
      endLine(outer.box, outer.code);
      scope.box = newBox(node, outer.box);
      scope.box.shape = shapeOf(node, display, style);
      scope.box.use = useOf(node, role, position);
      scope.box.anchored = tag === "h1" || tag === "main" || role === "main";
      scope.code ||= tag === "pre";
      outer.box.parts.push(scope.box);
    }
    // Markup often parts two words, or a number and its raised digits, by nothing but its tags.
    const isApart = !isBlock && (display !== "inline" || tag === "img");
    if (isApart || (isBlock && outer.control)) write(" ", outer);
    else if (tag === "sup" && /\d$/.test(pending.slice(-1)) && /^\d/.test(node.textContent ?? "")) {
      write(/^\d\d$/.test(node.textContent ?? "") && PRICE.test(pending.slice(-12)) ? "." : "^", outer);
    } else if (afterElement && !scope.code && /(?:[\p{L}\d]|\d ?[€$£%])$/u.test(pending.slice(-3)) && /^[\p{Lu}\d€$£]/u.test(node.firstChild?.nodeValue ?? "")) {
      write(" ", outer);
    }

    // A list often listens on behalf of its items.
    const listens = listening.has(node) || (tag === "li" && listening.has(node.parentElement ?? node));
    const looksClickable = scope.pointer && !outer.pointer;
    const kind = shows ? roleOf(node, role, looksClickable || listens) : "";
    const controlCount = found.controls.length;
    const isPart = kind === "Plain" ? outer.control?.role !== "Plain" : outer.control?.role === "Tab" && node.matches("a[href^='#']");
    if (kind && !(outer.control && isPart)) {
      const before = recent.trim() || previous;
      scope.control = {
        node: /** @type {HTMLElement} */ (node), role: kind, box: scope.box, text: "", before, label: "", clues: "", group: "",
        listens: kind === "Plain" && listens && !scope.pointer, wraps: false,
      };
      if (outer.control) outer.control.wraps = true;
      found.controls.push(scope.control);
      if (!scope.control.listens) [recent, previous] = ["", ""];
    }
    if (scope.control && !scope.control.label && (tag === "img" || tag === "svg")) {
      scope.control.label = attribute(node, "alt") || attribute(node, "aria-label") || (node.querySelector("title")?.textContent ?? "");
    }

    if (scope.control && isLigature(node, style)) scope.legible = false;

    const isStruck = tag === "del" || tag === "s" || tag === "strike";
    const labelStart = recent.length;
    if (isStruck) write("~~", scope);
    if (tag === "svg" ? node.querySelector("text") : tag !== "select" && tag !== "textarea") visitChildren(node, scope, depth);
    if (isStruck) write("~~", scope);
    if (node instanceof HTMLLabelElement) {
      const root = /** @type {Document} */ (node.getRootNode());
      const target = node.htmlFor ? root.getElementById(node.htmlFor) : found.controls[controlCount]?.node;
      const inside = found.controls[controlCount];
      const words = inside ? `${inside.before} ${recent}` : recent.slice(isBlock ? 0 : labelStart);
      if (target) found.labels.set(target, inside && !node.textContent?.includes(inside.before) ? recent : words || (node.textContent ?? ""));
    }
    if (isBlock) endLine(scope.box, scope.code);
    // These words are spoken for, and label no later field.
    if (tag === "table" || (tag === "label" && found.controls.length > controlCount)) [recent, previous] = ["", ""];
    if (isApart || (isBlock && outer.control)) write(" ", outer);
    afterElement = !isBlock;
  };

  const backdrop = getComputedStyle(page).colorScheme.includes("dark") ? null : WHITE;
  const top = { box: root, control: null, legible: true, pointer: false, code: false, backdrop, floats: false, stencil: false, opacity: 1, scale: 1 };
  forgetPaint();
  visit(page, top, 0);
  endLine(root, false);
  return found;
}
