// One walk over all that shows.
/* exported UNREAD, rootElement, survey */

const MAX_NODES = 300_000;
const MAX_DEPTH = 600;
const UNREAD = new Set(
  "script style noscript template head canvas video audio object embed datalist map rt rp title desc defs symbol".split(" "),
);

/** A script can remove it, and the page is then read as an empty one. */
const rootElement = () => document.documentElement ?? document.createElement("html");

/** @param {Element} node @param {string} role @param {Box} box @param {string} before @returns {Control} */
const newControl = (node, role, box, before) => ({
  node: /** @type {HTMLElement} */ (node), role, box, text: "", before, label: "", clues: "", group: "",
  listens: false, hovers: false, isRow: false, wraps: false, outer: null,
});

/** An element's role, and whether it is only a part of the control around it.
 * @param {Element} node @param {CSSStyleDeclaration} style @param {Scope} outer @param {boolean} listens */
function kindOf(node, style, { control, pointer, row }, listens) {
  const [tag, role] = [node.localName, attribute(node, "role")];
  const inPlain = control?.role === "Plain" || control?.role === "Item";
  const looksClickable = style.cursor === "pointer" && (!pointer || (inPlain && isChoice(node, control.node)));
  if (tag === "div" && selectOf(node)) return { kind: "Button", isPart: false, inPlain };
  const kind = roleOf(node, role, looksClickable || (listens && !isGrip(node, style)));
  // Some code editors leave their field in sight, a pixel wide.
  if (kind === "Textarea" && node.clientWidth <= 4) editorKeys(node);
  const maySwitch = kind ? kind === "Plain" || (tag === "button" && !role) : inPlain && tag !== "label";
  if (maySwitch && isSwitch(node)) return { kind: "Checkbox", isPart: !!control && !inPlain, inPlain };
  if (kind === "Item" && holdsBox(node)) return { kind: "Checkbox", isPart: false, inPlain };
  if (kind === "Plain" && !control && isDrawnTab(node)) return { kind: "Tab", isPart: false, inPlain };
  if (inPlain && row && (!kind || kind === "Plain") && isRowIcon(node, row, style)) return { kind: "Plain", isPart: false, inPlain };
  const isPart = kind === "Plain" ? !!control && control.role !== "Plain" : control?.role === "Tab" && node.matches("a[href^='#']");
  return { kind, isPart, inPlain };
}

/** What goes before raised digits that follow a number, and how they are written. They are cents, a note's mark, or as they look.
 * @param {Element} raised @param {string} before */
function raisedDigits(raised, before) {
  const digits = tidy(raised.textContent);
  const isNote = raised.closest("a[href*='#']") || raised.querySelector("a") || /note|ref|cite|\bfn/.test(wordsOfNames(raised));
  if (isNote) return { open: " [", close: "]", raises: false };
  const isCents = /^\d\d$/.test(digits) && PRICE.test(before.slice(-12));
  return { open: isCents ? "." : "", close: "", raises: !isCents };
}

/** Walks the tree as it is drawn: through open shadow roots and slots.
 * @returns {Survey} */
function survey() {
  const page = rootElement();
  const root = newBox(page, null);
  /** @type {Survey} */
  const found = { root, controls: [], notices: [], labels: new Map(), truncated: false };
  let [pending, linked, previous, nodes] = ["", 0, "", 0];
  // Text since the last control, which may be the next one's label.
  let recent = "";
  let afterElement = false;
  let raises = false;
  scrolledBy = { x: scrollX, y: scrollY };
  const [listening, watching, hosts] = [listeningElements("ploy-listens"), listeningElements("ploy-hovers"), hoverHosts()];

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
      write(raises ? node.data.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]) : node.data, outer);
      afterElement = false;
    } else if (node instanceof Element && !UNREAD.has(node.localName)) visitElement(node, outer, depth);
  };

  /** @param {Element} node @param {Scope} outer @param {number} depth */
  const visitElement = (node, outer, depth) => {
    const tag = node.localName;
    if (tag === "br") return endLine(outer.box, outer.code);
    if (tag === "select" && standIn(node)) return;
    const style = getComputedStyle(node);
    const display = style.display;
    const position = display === "none" ? "" : style.position;
    if (!position || attribute(node, "hidden") === "until-found" || (display !== "contents" && isOutOfSight(node, style, display, position))) {
      const select = replacedSelect(node);
      const keys = position ? editorKeys(node) : null;
      if (keys) found.controls.push(newControl(keys, "Textarea", outer.box, recent.trim() || previous));
      if (select) found.controls.push(newControl(select, "Select", outer.box, recent.trim() || previous));
      return;
    }
    const shows = style.visibility === "visible";
    if (node instanceof HTMLIFrameElement || tag === "frame") {
      const isSeen = shows && node.clientWidth > 1 && node.clientHeight > 1 && outer.opacity * opacityOf(style) > 0.1;
      if (isSeen) found.controls.push(newControl(node, "Frame", outer.box, recent.trim() || previous));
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
    const isBlock = !/^(?:inline|contents|ruby|math)/.test(display) || /^(?:gridcell|cell|columnheader)$/.test(role);
    if (isBlock) {
      endLine(outer.box, outer.code);
      scope.box = newBox(node, outer.box);
      scope.box.shape = shapeOf(node, display, style);
      const words = wordsOfNames(node);
      scope.box.use = useOf(node, role, position, words);
      if (role === "status" || role === "alert" || NAMED_NOTICE.test(words)) found.notices.push(scope.box);
      scope.box.anchored = tag === "h1" || tag === "main" || role === "main";
      scope.code ||= tag === "pre";
      outer.box.parts.push(scope.box);
    }
    // Markup often parts two words, or a number and its raised digits, by nothing but its tags.
    const isApart = !isBlock && (display !== "inline" || tag === "img");
    const isRaised = !isBlock && (tag === "sup" || style.verticalAlign === "super") && !raises;
    const raised = isRaised && /\d$/.test(pending.slice(-1)) && /^\d/.test(node.textContent ?? "") ? raisedDigits(node, pending) : null;
    if (isApart || (isBlock && outer.control)) write(" ", outer);
    else if (raised) {
      write(raised.open, outer);
      [raises, afterElement] = [raised.raises, false];
    } else if (afterElement && !scope.code && !node.querySelector(":scope > sup:first-child") && /(?:[\p{L}\d]|\d ?[€$£%])$/u.test(pending.slice(-3)) && /^[\p{Lu}\d€$£]/u.test(node.firstChild?.nodeValue ?? "")) {
      write(" ", outer);
    }

    // Where a table's row takes the clicks, the pointer on its cells is the row's.
    const isInGrid = isBlock && isGridPart(node, listening);
    const isRowsCell = tag === "td" && !isInGrid && !listening.has(node) && listening.has(node.parentElement ?? node);
    const listens = listening.has(node) || isInGrid || (listening.size > 0 && !isRowsCell && isListed(node, listening));
    const around = isRowsCell ? { ...outer, pointer: true } : outer;
    const { kind, isPart, inPlain } = shows ? kindOf(node, style, around, listens) : { kind: "", isPart: false, inPlain: false };
    const isRow = isBlock && (inPlain || kind === "Plain" || kind === "Item") && !!likeSibling(node);
    if (isRow && !isWordless(node.textContent?.slice(0, 500) ?? "")) scope.row = node;
    else if (kind) scope.row = null;

    const watches = watching.has(node) || node.hasAttribute("onmouseenter") || node.hasAttribute("onmouseover");
    // The pointer on a row is on its cells too.
    const hovers = hosts.has(node) || (watches && !outer.control?.isRow);
    const isControl = kind && !isPart;
    const scrolls = isBlock && shows && !TYPED_ROLES.has(kind) && isPane(node, false, style);
    const passiveRole = scrolls ? "Pane" : shows && hovers && !isControl && (!outer.control || outer.control.listens) ? "Hover" : "";
    const passive = passiveRole ? { ...newControl(node, passiveRole, scope.box, ""), hovers: !scrolls } : null;
    if (passive) found.controls.push(passive);
    const controlCount = found.controls.length;
    // A list that scrolls listens for its entries.
    if (isControl && !(scrolls && kind === "Plain")) {
      scope.control = newControl(node, kind, scope.box, recent.trim() || previous);
      Object.assign(scope.control, { listens: kind === "Plain" && listens && !scope.pointer, hovers: hosts.has(node), isRow, outer: outer.control });
      if (outer.control) outer.control.wraps = true;
      found.controls.push(scope.control);
      if (!scope.control.listens) [recent, previous] = ["", ""];
    }
    if (scope.control && !scope.control.label && (tag === "img" || tag === "svg")) {
      scope.control.label = attribute(node, "alt") || attribute(node, "aria-label") || (node.querySelector("title")?.textContent ?? "");
    }

    if (scope.control && isLigature(node, style)) scope.legible = false;

    const isStruck = tag === "del" || tag === "s" || tag === "strike";
    const [labelStart, lineStart] = [recent.length, pending.length];
    if (isStruck) write("~~", scope);
    if (tag === "svg" ? node.querySelector("text") : tag !== "select" && tag !== "textarea") visitChildren(node, scope, depth);
    if (isStruck) write("~~", scope);
    if (raised) {
      write(raised.close, outer);
      raises = false;
    }
    if (passive && !isBlock) passive.text = pending.slice(lineStart);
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
  const top = { box: root, control: null, row: null, legible: true, pointer: false, code: false, backdrop, floats: false, stencil: false, opacity: 1, scale: 1 };
  forgetPaint();
  visit(page, top, 0);
  endLine(root, false);
  return found;
}
