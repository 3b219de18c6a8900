// Reads a page and acts on it. It runs in an isolated world, out of the page's reach, and uses only
// what both Chromium and WebKit have. It reports facts: what may be done is decided in Rust.

/**
 * @typedef {object} Line A run of text between two block boundaries.
 * @property {string} text
 * @property {number} linked How many of its characters are in links or other controls.
 *
 * @typedef {object} Box A block-level element that shows.
 * @property {Element} node
 * @property {Box | null} parent
 * @property {(Box | Line)[]} parts
 * @property {"" | "row" | "cell" | "strip" | "item" | "heading" | "code"} shape
 * @property {"" | "frame" | "popup" | "talk" | "ad" | "aside" | "trim"} use What it is for, if not for content.
 * @property {boolean} anchored It holds the page's heading or its declared main content.
 * @property {boolean} priced
 * @property {boolean} lists It holds a listing, so it is no item of one.
 * @property {number} chars
 * @property {number} linked
 * @property {number} prose Characters in lines that read as sentences.
 * @property {number} score
 * @property {number} rank Where its controls are listed: 0 pop-ups, 1 main content, 2 the rest, 3 the frame.
 *
 * @typedef {object} Control
 * @property {HTMLElement} node
 * @property {string} role
 * @property {boolean} listens Only a listener says that it takes clicks, so it may just be passing them on.
 * @property {boolean} wraps It has other controls inside it.
 * @property {Box} box
 * @property {string} text The text that shows inside it.
 * @property {string} before The text that shows just before it.
 * @property {string} label
 * @property {string} group
 *
 * @typedef {object} Scope What an element passes down to its children.
 * @property {Box} box
 * @property {Control | null} control
 * @property {boolean} legible
 * @property {boolean} pointer
 * @property {boolean} code
 * @property {string} backdrop The colour behind the text, or "" if that can't be told.
 *
 * @typedef {object} Survey
 * @property {Box} root
 * @property {Control[]} controls
 * @property {string[]} frames
 * @property {Map<Element, string>} labels
 * @property {boolean} truncated
 */

/** @type {{ploy?: object}} */ (globalThis).ploy ??= (() => {
  const MAX_NODES = 300_000;
  const MAX_DEPTH = 600;
  const MAX_CHARS = 400_000;
  const MAX_CONTROLS = 2_000;
  const MAX_OPTIONS = 300;
  const MAX_ADDRESS = 8_000;

  const UNREAD = new Set(
    "script style noscript template head canvas video audio object embed datalist map rt rp title desc defs symbol".split(" "),
  );
  const INVISIBLE = /[\p{Cc}\u00ad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff\u{e0000}-\u{e007f}]/gu;
  const PRICE = /[€$£¥₹] ?\d|\d ?(?:[€$£¥₹]|(?:EUR|USD|GBP|euros?)\b)|\b(?:EUR|USD|GBP) ?\d/;
  // A short line that gives a time, a measure or a labelled number.
  const FIGURE = /^(?=.{0,120}$).*(?:\d[:h]\d\d ?(?:[-–]|to|às|até)|\d ?(?:[-–]|to|às|até) ?\d+ ?(?:[ap]m|h)\b|\d ?(?:%|°|m²|(?:k[gm]|[cm]m|ml|[GT]B|k?W)\b)|^\p{L}[\p{L} ]+: ?\+?\d)/u;
  const LOADING = /^(?:loading|please wait|a carregar|carregando|aguard[ea])\b.{0,30}$/im;
  const PAYMENT =
    /\bcc-(?:number|csc)|card.?(?:num|no\b|code)|\bcc.?num|\bcv[vc]|\bcsc\b|security.?code|n[uú]mero.d[oe].cart[aã]o|c[oó]digo.de.seguran/i;

  /** @param {string} names */
  const named = (names) => new RegExp(`(?:^|[^a-z])(?:${names.trim().split(/\s+/).join("|")})s?(?:[^a-z]|$)`);
  // Words in a class or an id, by what they say that a block is for.
  const NAMED_FRAME = named(`nav navbar navigation footer rodape breadcrumb masthead toolbar skip`);
  const NAMED_POPUP = named(`consent gdpr cookie.?(?:banner|bar|notice|law) modal popup`);
  const NAMED_CLOSED = named(`collapsed expandable`);
  const NAMED_TALK = named(`comment comentario disqus`);
  const NAMED_AD = named(`ad advert advertisement publicidade sponsor sponsored promo outbrain taboola
    share sharing newsletter subscribe signup`);
  const NAMED_ASIDE = named(`sidebar aside related relacionad[ao] recommended recommendation popular trending`);
  const NAMED_TRIM = named(`byline author bio meta dateline timestamp tag menu pagination pager header
    credit cta tool action print noprint social banner widget`);

  /** @type {Record<string, string>} */
  const ARIA_ROLES = {
    button: "Button", link: "Link", checkbox: "Checkbox", switch: "Checkbox", menuitemcheckbox: "Checkbox",
    radio: "Radio", menuitemradio: "Radio", tab: "Tab", menuitem: "MenuItem", option: "Item",
    treeitem: "Item", combobox: "Button",
  };
  /** @type {Record<string, string>} */
  const INPUT_ROLES = {
    button: "Button", submit: "Button", reset: "Button", image: "Button", file: "Button",
    checkbox: "Checkbox", radio: "Radio", range: "Slider", password: "Password",
  };
  /** @type {Record<string, string>} */
  const FORMATS = {
    date: "YYYY-MM-DD", time: "HH:MM", "datetime-local": "YYYY-MM-DDTHH:MM", month: "YYYY-MM", week: "YYYY-Www", color: "#rrggbb",
  };
  /** Pages often draw their own over these, and leave the real one out of sight. */
  const RESTYLED = "input[type=checkbox], input[type=radio], select";
  const TYPED_ROLES = new Set(["Field", "Textarea", "Password", "Select", "Slider"]);

  /** @type {WeakMap<Element, number>} */
  const handles = new WeakMap();
  /** Fields stay passwords after a page has shown their characters. @type {WeakSet<Element>} */
  const passwords = new WeakSet();
  /** The controls of the latest reading. @type {Map<number, Control>} */
  let listed = new Map();
  let handleCount = 0;
  /** @type {Map<string, boolean>} */
  const blends = new Map();
  /** How far the page was scrolled when the latest reading began. */
  let scrolledBy = { x: 0, y: 0 };

  // ---- Text

  /** @param {string | null | undefined} text */
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").replace(INVISIBLE, "").trim();
  /** @param {string} text @param {number} limit */
  const clip = (text, limit) => (text.length > limit ? `${text.slice(0, limit)}…` : text);
  /** @param {string} text */
  const fold = (text) => tidy(text).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  /** A form's fields hide its own properties of the same name. @param {Element} node @param {string} name */
  const attribute = (node, name) => Element.prototype.getAttribute.call(node, name) ?? "";
  /** @param {Box | Line} part @returns {part is Box} */
  const isBox = (part) => "parts" in part;

  // ---- One walk over all that shows

  /** @param {Element} node @param {Box | null} parent @returns {Box} */
  const newBox = (node, parent) => ({
    node, parent, parts: [], shape: "", use: "", anchored: false, priced: false, lists: false,
    chars: 0, linked: 0, prose: 0, score: 0, rank: -1,
  });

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

  /** A control's role as Rust names it, "Plain" for anything else that takes clicks, or "".
   * @param {Element} node @param {string} role @param {boolean} startsPointer */
  function roleOf(node, role, startsPointer) {
    if (node instanceof HTMLInputElement) {
      if (node.type === "password" || /password/.test(node.autocomplete)) passwords.add(node);
      if (/^(?:disc|circle|square)$/.test(getComputedStyle(node).getPropertyValue("-webkit-text-security"))) {
        passwords.add(node);
      }
      return passwords.has(node) ? "Password" : (INPUT_ROLES[node.type] ?? "Field");
    }
    const tag = node.localName;
    if (tag === "select") return "Select";
    if (tag === "textarea") return "Textarea";
    if (role && Object.hasOwn(ARIA_ROLES, role)) return ARIA_ROLES[role];
    if (tag === "a" && node.hasAttribute("href")) return "Link";
    if (tag === "button" || tag === "summary") return "Button";
    if (node.hasAttribute("contenteditable") && /** @type {HTMLElement} */ (node).isContentEditable) return "Textarea";
    // A styled box often hides the real one, and leaves its label to be clicked.
    const box = node instanceof HTMLLabelElement ? node.control : null;
    if (box instanceof HTMLInputElement && /^(?:checkbox|radio)$/.test(box.type)) {
      const style = getComputedStyle(box);
      return style.display === "none" || style.visibility !== "visible" ? INPUT_ROLES[box.type] : "";
    }
    if (tag === "label" || tag === "body" || tag === "html") return "";
    return startsPointer || node.hasAttribute("onclick") || node.hasAttribute("onmousedown") ? "Plain" : "";
  }

  /** A styled list often hides the real select just before it, and takes its value from there. @param {Element} hidden */
  function replacedSelect(hidden) {
    const [inner, styled] = [hidden.localName === "select" ? hidden : hidden.firstElementChild, hidden.nextElementSibling];
    if (!(inner instanceof HTMLSelectElement) || !styled || styled.localName === "select") return null;
    return /select|chosen|dropdown/i.test(attribute(styled, "class")) && styled.getClientRects().length ? inner : null;
  }

  /** The elements that have a listener for clicks, as probe.js tells them. */
  function listeningElements() {
    /** @type {Set<EventTarget>} */
    const found = new Set();
    const note = (/** @type {Event} */ event) => found.add(event.composedPath()[0]);
    addEventListener("ploy-listens", note, true);
    dispatchEvent(new Event("ploy-who-listens"));
    removeEventListener("ploy-listens", note, true);
    return found;
  }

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
        if (select) found.controls.push({ node: select, role: "Select", box, text: "", before, label: "", group: "", listens: false, wraps: false });
        return;
      }
      const shows = style.visibility === "visible";
      if (node instanceof HTMLIFrameElement || tag === "frame") {
        const source = /** @type {HTMLIFrameElement} */ (node).src;
        if (shows && node.clientWidth > 1 && node.clientHeight > 1) found.frames.push(source || "about:blank");
        return;
      }

      const scope = { ...outer, pointer: style.cursor === "pointer" };
      const background = style.backgroundColor;
      if (background !== "rgba(0, 0, 0, 0)") scope.backdrop = background;
      else if (position !== "static") scope.backdrop = "";
      if (scope.backdrop && style.backgroundImage !== "none") scope.backdrop = "";
      const colour = style.color;
      const isClear = colour.endsWith(", 0)") && colour.startsWith("rgba") && style.backgroundClip !== "text";
      scope.legible = shows && !blendsIn(colour, scope.backdrop) && !isClear && parseFloat(style.fontSize) >= 2;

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
          node: /** @type {HTMLElement} */ (node), role: kind, box: scope.box, text: "", before, label: "", group: "",
          listens: kind === "Plain" && listens && !scope.pointer, wraps: false,
        };
        if (outer.control) outer.control.wraps = true;
        found.controls.push(scope.control);
        if (!scope.control.listens) [recent, previous] = ["", ""];
      }
      if (scope.control && !scope.control.label && (tag === "img" || tag === "svg")) {
        scope.control.label = attribute(node, "alt") || attribute(node, "aria-label") || (node.querySelector("title")?.textContent ?? "");
      }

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

    const top = { box: root, control: null, legible: true, pointer: false, code: false, backdrop: "rgb(255, 255, 255)" };
    if (getComputedStyle(page).colorScheme.includes("dark")) top.backdrop = "";
    visit(page, top, 0);
    endLine(root, false);
    return found;
  }

  // ---- The main text

  /** How much of a line reads as sentences. A Chinese, Japanese or Korean character says as much as three others.
   * @param {Line} line */
  function proseOf({ text, linked }) {
    const own = text.length - linked;
    if (own <= linked || own < 9) return 0;
    const weight = /[\u3040-\u9fff\uac00-\ud7af]{3}/.test(text) ? 3 : 1;
    const isProse = own * weight >= 80 || (own * weight >= 25 && /[.!?:…。！？؟।]["'”’»)」]?$/.test(text));
    return isProse ? text.length * weight : 0;
  }

  /** Repeats a cell in each row that it spans, and pads a wide one, so that columns line up. @param {Box} section */
  function spreadCells(section) {
    /** @type {{cell: Box | Line, rows: number}[]} */
    const above = [];
    for (const row of section.parts.filter(isBox)) {
      /** @type {(Box | Line)[]} */
      const parts = [];
      const carryDown = () => {
        for (let span; (span = above[parts.length])?.rows > 0; span.rows--) parts.push(span.cell);
      };
      for (const cell of row.parts) {
        carryDown();
        const { rowSpan, colSpan } = isBox(cell) && cell.chars < 200 && cell.node instanceof HTMLTableCellElement ? cell.node : { rowSpan: 1, colSpan: 1 };
        for (let column = 0; column < (row.parts.length > 1 ? Math.min(colSpan, 20) : 1); column++) {
          const part = column ? { text: "", linked: 0 } : cell;
          above[parts.length] = { cell: part, rows: rowSpan - 1 };
          parts.push(part);
        }
      }
      carryDown();
      row.parts = parts;
    }
  }

  /** Adds up each box's text, and marks the items of listings: like siblings that each have a price.
   * @param {Box} box */
  function measure(box) {
    /** @type {Map<string, Box[]>} */
    const alike = new Map();
    for (const part of box.parts) {
      if (isBox(part)) {
        measure(part);
        box.chars += part.chars;
        box.prose += part.prose;
        box.anchored ||= part.anchored;
        box.priced ||= part.priced;
        box.lists ||= part.lists;
        if (part.priced && !part.lists && part.chars < 700 && part.chars > 0 && !part.anchored && part.node.localName !== "p") {
          const kind = `${part.node.localName} ${attribute(part.node, "class").split(" ")[0]}`;
          alike.get(kind)?.push(part) ?? alike.set(kind, [part]);
        }
      } else {
        box.chars += part.text.length;
        box.prose += proseOf(part);
        box.priced ||= part.text.length < 120 && PRICE.test(part.text);
      }
      box.linked += part.linked;
    }
    if (box.node instanceof HTMLTableSectionElement) spreadCells(box);
    for (const items of alike.values()) {
      // An old and a new price side by side are not yet a listing.
      box.lists ||= items.filter((item) => item.parts.length > 1 || item.chars > 30).length > 1;
      for (const item of items.length > 1 ? items : []) {
        if (item.shape !== "row" && item.shape !== "cell") item.shape = "item";
      }
    }
  }

  /** @param {Box} box A row that isn't there for layout. */
  const isDataRow = (box) =>
    box.shape === "row" && box.parts.length > 1 && !box.anchored && box.parts.every((cell) => !isBox(cell) || cell.chars < 600);

  /** @param {Box} box */
  const isDeclaredFrame = (box) => /^(?:nav|footer|dialog)$/.test(box.node.localName);

  /** A linked headline with a few words under it, which stands for another page. @param {Box} box */
  function isTeaser(box) {
    const isLinked = (/** @type {Box} */ part) => part.shape === "heading" && part.chars > 15 && part.linked >= part.chars * 0.9;
    return box.chars < 500 && box.linked > 15 && !box.anchored && findBox(box, isLinked) !== undefined;
  }

  /** Scores each box by its sentences, less its links and scraps, and returns the best one.
   * @param {Box} box @param {Box} root @returns {Box} */
  function bestBox(box, root) {
    // A name such as "with-sidebar" on what wraps the content says nothing against it.
    const wraps = box.prose > root.prose * (box.use === "talk" ? 0.95 : 0.5) && box.chars > root.chars * 0.3;
    const isDeclared = isDeclaredFrame(box);
    if (box.chars === root.chars || (wraps && !isDeclared && (box.anchored || box.prose > 500))) box.use = "";
    if (box.anchored && box.use !== "popup" && !isDeclared) box.use = box.use && box.prose < 300 ? "trim" : "";
    if (box.shape === "item" && box.use !== "frame") box.use = "";

    let best = box;
    for (const part of box.parts) {
      if (!isBox(part)) {
        const isQuoted = !part.linked && part.text.length < 40 && PRICE.test(part.text);
        const prose = box.shape === "code" ? part.text.length : proseOf(part);
        if (prose) box.score += prose;
        else if (isQuoted) box.score += 100;
        else if (box.shape !== "heading" || part.linked) box.score -= part.linked + 10;
        continue;
      }
      const inner = bestBox(part, root);
      if (part.use && part.use !== "trim") box.score -= Math.min(part.chars, 200) / 4;
      else {
        box.score += part.use ? Math.min(part.score, 0) : part.score;
        if (best === box || inner.score > best.score) best = inner;
      }
    }
    if (box.shape === "item") box.score = Math.max(box.chars, 100);
    else if (isTeaser(box)) box.score = Math.min(box.score, 0);
    else if (isDataRow(box)) box.score = box.chars - box.linked;
    // A wider box must add something worth the scraps that come with it.
    return box.score > best.score * 1.05 ? box : best;
  }

  /** All of a box's lines that `keeps` lets through, each with the box that it came from.
   * @param {Box} box @param {(box: Box) => boolean} keeps @param {{text: string, box: Box}[]} lines */
  function linesOf(box, keeps, lines = []) {
    /** @param {Box | Line} part @param {string} separator */
    const joined = (part, separator) =>
      isBox(part) ? linesOf({ ...part, shape: "" }, isContent).map((line) => line.text).join(separator) : part.text;
    if (isDataRow(box)) {
      if (box.chars) lines.push({ text: box.parts.map((cell) => joined(cell, " ")).join(" | ").trim(), box });
    } else if (box.shape === "item" || (box.shape === "strip" && box.chars < 120 && !box.anchored && !box.parts.some((part) => isBox(part) && part.shape === "item"))) {
      const text = box.shape === "item" ? joined(box, " · ") : linesOf({ ...box, shape: "" }, keeps).map((line) => line.text).join(" ");
      if (text) lines.push({ text, box });
    } else {
      for (const part of box.parts) {
        if (!isBox(part)) lines.push({ text: part.text, box });
        else if (keeps(part)) linesOf(part, keeps, lines);
      }
    }
    return lines;
  }

  /** @param {Box} box */
  const isContent = (box) => box.use !== "frame" && box.use !== "popup";

  /** @param {Box} box @param {(box: Box) => boolean} test @returns {Box | undefined} */
  function findBox(box, test) {
    for (const part of box.parts) {
      const found = isBox(part) && isContent(part) && (test(part) ? part : findBox(part, test));
      if (found) return found;
    }
    return undefined;
  }

  /** What holds the most paragraphs is the content, whatever the names of the boxes around it say.
   * @param {Box} root */
  function clearWayToCore(root) {
    let [core, most] = [root, 500];
    /** @param {Box} box @param {number} weight */
    const search = (box, weight) => {
      const isParagraph = (/** @type {Box} */ part) => !part.use && !part.parts.some(isBox);
      const own = box.parts.reduce((sum, part) => sum + (!isBox(part) ? proseOf(part) : isParagraph(part) ? part.prose : 0), 0);
      if (own * weight > most) [core, most] = [box, own * weight];
      for (const part of box.parts) {
        if (!isBox(part) || part.prose <= most || part.use === "popup" || isDeclaredFrame(part)) continue;
        search(part, Math.min(weight, part.use === "talk" ? 0.2 : part.use ? 0.6 : 1));
      }
    };
    search(root, 1);
    for (let /** @type {Box | null} */ box = core; box; box = box.parent) box.use = "";
  }

  /** A long description is an article too, and its price, its hours or its table of facts is beside it.
   * @param {Box} article @param {Box} around */
  function factsBeside(article, around) {
    const lines = linesOf(around, (box) => box !== article && (!box.use || (box.use === "trim" && box.priced)));
    /** @param {{text: string, box: Box} | undefined} line */
    const isFact = (line) =>
      line && (PRICE.test(line.text) ? line.text.length < 200 : line.box.linked < line.box.chars * 0.3 && (isDataRow(line.box) || FIGURE.test(line.text)));
    const facts = lines.filter((line, index) => isFact(line) || (line.box.shape === "heading" && !line.box.linked && isFact(lines[index + 1])));
    return facts.filter((line) => !article.node.contains(line.box.node));
  }

  /** An article is cut out closely. Any other page keeps all but its frame, since its facts are in scraps.
   * @param {Box} root */
  function mainText(root) {
    measure(root);
    clearWayToCore(root);
    const best = bestBox(root, root);
    const isAmongLinks = root.chars > 1500 && root.linked > root.chars * 0.4;
    const isArticle = isAmongLinks ? best.prose >= 300 && best.prose > best.chars / 2 || best.prose >= 600 : best.prose >= 600 && best.score >= 500;
    const declared = findBox(root, (box) => box.chars > 0 && box.node.matches("main, [role=main]")) ?? root;
    const main = isArticle ? best : declared;
    /** @param {Box} box */
    const keeps = (box) => {
      if (!isContent(box)) return false;
      if (box.use === "ad") return !isArticle && box.priced && !box.linked;
      if (box.use === "aside" && root.anchored) return !isArticle && box.priced && !box.linked;
      if (!isArticle) return !(box.use && !box.anchored && !box.priced && box.linked > box.chars * 0.6);
      if (box.use === "aside" || box.use === "talk") return false;
      if (box.priced || box.shape === "heading") return true;
      const isLinkList = box.linked > box.chars * 0.7 && !box.prose && /^(?:div|section)$/.test(box.node.localName);
      return box.use !== "trim" && !isLinkList;
    };
    const inside = linesOf(main, keeps);
    const taken = new Set(inside.map((line) => line.text));
    const facts = (main === declared ? [] : factsBeside(main, declared)).filter(({ text }) => taken.size < taken.add(text).size);
    /** @param {{box: Box}} line */
    const comesBefore = ({ box }) => main.node.compareDocumentPosition(box.node) & Node.DOCUMENT_POSITION_PRECEDING;
    const lines = [...facts.filter(comesBefore), ...inside, ...facts.filter((fact) => !comesBefore(fact))];
    main.rank = 1;
    const rest = linesOf(root, (box) => box.use !== "frame").filter((line) => !taken.has(line.text));
    return { lines, rest };
  }

  // ---- The controls

  /** @param {Box} box @returns {number} */
  function rankOf(box) {
    if (box.rank < 0) {
      const outer = box.parent ? rankOf(box.parent) : 2;
      if (outer === 0 || outer === 3) box.rank = outer;
      else if (box.use === "popup") box.rank = 0;
      else if (box.use === "frame") box.rank = 3;
      else box.rank = box.use && box.use !== "trim" ? 2 : outer;
    }
    return box.rank;
  }

  /** The words that show on a control count before those that only a screen reader gets.
   * @param {Control} control @param {Map<Element, string>} labels */
  function labelOf({ node, role, text, before, label: pictured }, labels) {
    const isTyped = TYPED_ROLES.has(role);
    const shown = isTyped ? "" : tidy(text);
    if (/[\p{L}\d].*[\p{L}\d]/u.test(shown)) return shown;
    const root = /** @type {Document} */ (node.getRootNode());
    const ids = attribute(node, "aria-labelledby").split(" ").filter(Boolean);
    const isPushed = node instanceof HTMLInputElement && role === "Button" && node.type !== "file";
    const candidates = [
      isPushed ? node.value || node.alt || (node.type === "reset" ? "Reset" : node.type === "button" ? "" : "Submit") : "",
      labels.get(node),
      ids.map((id) => root.getElementById(id)?.textContent).join(" "),
      attribute(node, "aria-label"),
      shown,
      pictured,
      attribute(node, "placeholder"),
      attribute(node, "title"),
      role === "Checkbox" || role === "Radio" ? node.nextSibling?.nodeValue : "",
      isTyped && before.length <= 60 && !/\s.*\s.*\.$/.test(before) ? before : "",
      attribute(node, "name"),
      role === "Link" ? "" : attribute(node, "id") || attribute(node, "class").split(" ")[0],
    ];
    return candidates.map(tidy).find(Boolean) ?? "";
  }

  /** The last line before a box, within its parent. @param {Box} box */
  function textBefore(box) {
    const parts = box.parent && box.parent.parts.length < 500 ? box.parent.parts : [];
    const earlier = parts.slice(0, parts.indexOf(box)).findLast((part) => !isBox(part) || part.chars);
    return (earlier && (isBox(earlier) ? linesOf(earlier, () => true).at(-1) : earlier)?.text) ?? "";
  }

  /** Gives each control whose label repeats the text of the widest box that holds no other like it.
   * @param {Control[]} controls */
  function tellApart(controls) {
    /** @type {Map<string, Control[]>} */
    const alike = new Map();
    for (const control of controls) {
      const key = `${control.role} ${control.label} ${addressOf(control.node)}`;
      alike.get(key)?.push(control) ?? alike.set(key, [control]);
    }
    for (const twins of alike.values()) {
      if (twins.length < 2 || addressOf(twins[0].node)) continue;
      /** @type {Map<Box, number>} */
      const counts = new Map();
      for (const twin of twins) {
        for (let /** @type {Box | null} */ box = twin.box; box && (counts.get(box) ?? 0) < 2; box = box.parent) {
          counts.set(box, (counts.get(box) ?? 0) + 1);
        }
      }
      for (const twin of twins) {
        let row = twin.box;
        while (row.parent && counts.get(row.parent) === 1 && row.parent.chars < 1000) row = row.parent;
        const own = counts.get(row) === 1 && row.chars < 1000 ? linesOf(row, () => true).map((line) => line.text).join(" ") : "";
        const hasWords = /[\p{L}\d]/u.test(own.replace(twin.label, ""));
        twin.group = clip(hasWords ? own : tidy(twin.before) || textBefore(row), 120);
      }
    }
  }

  /** Where a link leads. One that only runs a script leads nowhere. @param {Element} node */
  function addressOf(node) {
    const isLink = node instanceof HTMLAnchorElement && !/^#?$/.test(attribute(node, "href")) && node.protocol !== "javascript:";
    return isLink && node.href.length <= MAX_ADDRESS ? node.href : null;
  }

  /** @param {Control} control */
  const isPayment = ({ node, role, label }) =>
    TYPED_ROLES.has(role) && PAYMENT.test(`${["autocomplete", "name", "id"].map((name) => attribute(node, name)).join(" ")} ${label}`);

  /** @returns {Element | null} */
  function focused() {
    let node = document.activeElement;
    while (node?.shadowRoot?.activeElement) node = node.shadowRoot.activeElement;
    return node;
  }

  /** @param {Element} node */
  function handleOf(node) {
    if (!handles.has(node)) handles.set(node, ++handleCount);
    return handles.get(node) ?? 0;
  }

  /** A control as Rust's `Element`. @param {Control} control @param {Element | null} focus */
  function describe(control, focus) {
    const { node, role, label, group } = control;
    const field = /** @type {HTMLInputElement} */ ((node instanceof HTMLLabelElement && node.control) || node);
    const isSecret = role === "Password" || isPayment(control);
    const isSearch =
      role === "Field" &&
      (field.type === "search" ||
        attribute(node, "role") === "searchbox" ||
        /^(?:q|s|query|search|pesquisa|busca|keywords?)$/i.test(field.name) ||
        /\b(?:search|pesquis|procur|busca)/i.test(label) ||
        node.closest("search, [role=search]"));
    const flags = {
      FOCUSED: node === focus,
      DISABLED: field.matches(":disabled, [aria-disabled=true], input[type=file]"),
      CHECKED: field.checked || attribute(node, "aria-checked") === "true",
      SELECTED: attribute(node, "aria-selected") === "true",
      EXPANDED: attribute(node, "aria-expanded") === "true" || node.matches("details[open] > summary"),
      COLLAPSED: node.matches("[aria-expanded=false], details:not([open]) > summary") || NAMED_CLOSED.test(attribute(node, "class")),
      READ_ONLY: field.readOnly,
      IN_DIALOG: rankOf(control.box) === 0,
      SEARCH: isSearch,
      PAYMENT: isSecret && role !== "Password",
    };
    let value = null;
    if (TYPED_ROLES.has(role) && !isSecret) {
      const chosen = node instanceof HTMLSelectElement && [...node.selectedOptions].map((option) => option.text).join(", ");
      const whole = chosen || (field.value ?? node.innerText);
      value = { text: whole.slice(0, 1000), start: 0, total: whole.length };
    }
    const url = addressOf(node);
    return {
      handle: handleOf(node),
      role: url ? "Link" : role === "Plain" ? "Button" : role,
      label, value, group, url,
      flags: Object.entries(flags).filter(([, isSet]) => isSet).map(([name]) => name).join(" | "),
    };
  }

  /** @param {Element} node */
  const formatOf = (node) => (node instanceof HTMLInputElement && FORMATS[node.type]) || "";
  /** @param {HTMLSelectElement} select */
  const optionsOf = (select) => [...select.options].filter((option) => !option.matches(":disabled") && !option.hidden);
  /** @param {HTMLSelectElement} select */
  const optionTexts = (select) => optionsOf(select).slice(0, MAX_OPTIONS).map((option) => clip(tidy(option.text), 80).toWellFormed());

  /** @param {Element} node */
  const isSubmitter = (node) => node.matches("button, input") && /^(?:submit|image)$/.test(/** @type {HTMLInputElement} */ (node).type);
  /** @param {HTMLFormElement} form @returns {HTMLInputElement[]} */
  const fieldsOf = (form) =>
    /** @type {HTMLInputElement[]} */ ([...Reflect.get(HTMLFormElement.prototype, "elements", form), ...form.querySelectorAll("input[type=image]")]);
  /** @param {Element} node @returns {HTMLFormElement | null} */
  const formOf = (node) => /** @type {HTMLInputElement} */ (node).form ?? (node.localName === "a" ? null : node.closest("form"));

  /** @param {HTMLFormElement} form @param {Element | null} button */
  function destinationOf(form, button) {
    const action = (button && attribute(button, "formaction")) || attribute(form, "action");
    const method = (button && attribute(button, "formmethod")) || attribute(form, "method");
    const base = action ? document.baseURI : location.href;
    return {
      action: URL.canParse(action, base) ? new URL(action, base).href.slice(0, MAX_ADDRESS) : "",
      post: method.toLowerCase() === "post",
    };
  }

  /** The forms that the controls belong to, as Rust's `Form`. @param {Control[]} controls */
  function describeForms(controls) {
    /** @type {Map<HTMLFormElement, Map<Element, string>>} */
    const forms = new Map();
    for (const { node, label } of controls) {
      const form = formOf(node);
      if (form) forms.set(form, (forms.get(form) ?? new Map()).set(node, label));
    }
    return [...forms].map(([form, members]) => {
      /** @param {HTMLInputElement | null} button */
      const submitter = (button) => ({
        button: button && handleOf(button),
        label: button ? (members.get(button) ?? clip(tidy(button.textContent || button.value), 150)) : "",
        ...destinationOf(form, button),
      });
      const all = fieldsOf(form);
      const fields = all.filter((field) => field.matches("input, select, textarea") && INPUT_ROLES[field.type] !== "Button");
      const buttons = all.filter(isSubmitter).filter((button, index) => index === 0 || members.has(button));
      return {
        fields: fields.slice(0, MAX_CONTROLS).map((field) => ({
          kind: passwords.has(field) ? "password" : field.type,
          name: clip(`${field.name} ${attribute(field, "autocomplete").replace(/^o(?:n|ff)$/, "")}`.trim(), 100),
          label: members.get(field) ?? "",
        })),
        members: [...members.keys()].map(handleOf),
        submitters: buttons.length ? buttons.map(submitter) : [submitter(null)],
      };
    });
  }

  // ---- Waiting

  let lastChange = 0;
  let hasChanged = false;
  let onChange = () => {};
  function noteChange() {
    [lastChange, hasChanged] = [performance.now(), true];
    onChange();
  }
  const watcher = new MutationObserver(noteChange);
  addEventListener("load", noteChange);

  /** Counts changes from now on. @param {Node[]} roots */
  function watch(...roots) {
    watcher.takeRecords();
    hasChanged = false;
    for (const root of [document, ...roots]) {
      watcher.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    }
  }

  /** Waits up to `limit` ms for the page to change, and then briefly for it to be still.
   * @param {number} limit */
  async function change(limit) {
    const STILL = 50;
    /** @param {number} time @param {boolean} orChange */
    const pause = (time, orChange) =>
      new Promise((resolve) => {
        setTimeout(resolve, time);
        if (orChange) onChange = () => resolve(null);
      });
    if (!hasChanged) await pause(limit, true);
    const end = performance.now() + 500;
    while (hasChanged && performance.now() < Math.min(end, lastChange + STILL)) await pause(STILL, false);
    return JSON.stringify(hasChanged);
  }

  /** When the last act was done. Loading counts as the first. */
  let actedAt = 0;

  /** How many ms are left of the timers that the last act set, or that loading did on a page with little text.
   * @param {string} text */
  function timeOwed(text) {
    const [SLACK, LIMIT] = [40, 2_100];
    if (!actedAt && text.length > 1_500) return 0;
    const [loading] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const until = (actedAt || loading?.loadEventEnd || loading?.domContentLoadedEventEnd || 0) + 100;
    let due = 0;
    /** @param {Event} event */
    const note = (event) => {
      for (const [set, end] of JSON.parse(/** @type {CustomEvent} */ (event).detail)) {
        if (set >= actedAt && set <= until && end > due) due = end + SLACK;
      }
    };
    addEventListener("ploy-timers", note);
    dispatchEvent(new Event("ploy-which-timers"));
    removeEventListener("ploy-timers", note);
    return Math.max(Math.min(due, until + LIMIT) - performance.now(), 0) || 0;
  }

  /** How many ms are worth waiting for the page to draw itself.
   * @param {string} text @param {boolean} hasDrawn It has changed since it loaded. */
  function patience(text, hasDrawn) {
    const refresh = parseFloat(document.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content") ?? "");
    if (refresh <= 3) return refresh * 1000 + 2000;
    if (!document.querySelector("script, body[onload]")) return 0;
    if (!text || LOADING.test(text) || document.querySelector("[aria-busy=true]")) return 4000;
    // Some pages draw only once all their pictures are in.
    if (document.readyState !== "complete" && text.length <= 500) return 2000;
    if (hasDrawn || text.length > 500) return 0;
    return document.querySelector(":is(div, main, section, ul, tbody, p, span)[id]:empty") ? 500 : 0;
  }

  // ---- What Ploy calls

  /** @returns {Element} What scrolls: the page, or else the pane in its middle. */
  function scroller() {
    const page = document.scrollingElement ?? rootElement();
    if (page.scrollHeight > innerHeight + 1 || page.scrollWidth > innerWidth + 1) return page;
    for (let node = document.elementFromPoint(innerWidth / 2, innerHeight / 2); node; node = node.parentElement) {
      if (node.scrollHeight > node.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(node).overflowY)) return node;
    }
    return page;
  }
  let scrolledPane = document.scrollingElement;

  /** @param {boolean} hasDrawn */
  function read(hasDrawn) {
    const found = survey();
    const { lines, rest } = mainText(found.root);
    for (const control of found.controls) control.label = clip(labelOf(control, found.labels), 150);
    // What only wraps other controls, or a link with no words, is of no use to the model.
    const useful = found.controls.filter(({ role, label, text, listens, wraps }) => {
      const isWrapper = role === "Plain" && (listens ? wraps || tidy(text).length > 150 : wraps && !text.trim());
      return !isWrapper && (label || (role !== "Link" && role !== "Plain"));
    });
    const addresses = new Set();
    const ordered = useful.sort((a, b) => rankOf(a.box) - rankOf(b.box)).filter(({ node, label }) => {
      const address = addressOf(node);
      return !address || addresses.size < addresses.add(`${address} ${label}`).size;
    });
    const controls = ordered.slice(0, MAX_CONTROLS);
    tellApart(controls);
    listed = new Map(controls.map((control) => [handleOf(control.node), control]));

    const scrolled = Math.round(Math.max(scrolledPane?.scrollTop ?? 0, 0));
    /** @param {Element} node */
    const isAhead = (node) => !scrolled || node.getBoundingClientRect().bottom > 0;
    const passed = lines.slice(0, Math.max(lines.findIndex((line) => isAhead(line.box.node)), 0));
    const [text, restText] = [lines, rest].map((some) => some.map((line) => line.text).join("\n"));
    const focus = focused();
    const page = {
      url: location.href.slice(0, MAX_ADDRESS),
      title: clip(tidy(document.title), 200),
      text: text.slice(0, MAX_CHARS),
      rest: restText.slice(0, MAX_CHARS / 4),
      pop_up: rest.filter((line) => rankOf(line.box) === 0).map((line) => line.text).join(" ").slice(0, 2_000),
      elements: controls.map((control) => describe(control, focus)),
      forms: describeForms(controls),
      constraints: controls.flatMap(({ node }) => {
        const [options, format] = [node instanceof HTMLSelectElement ? optionTexts(node) : [], formatOf(node)];
        return options.length || format ? [{ handle: handleOf(node), options, format }] : [];
      }),
      frames: [...new Set(found.frames)].filter((frame) => frame.length <= MAX_ADDRESS).slice(0, 8),
      scroll: {
        pixels: scrolled,
        chars: passed.reduce((sum, line) => sum + [...line.text].length + 1, 0),
        elements: scrolled && Math.max(controls.findIndex(({ node, box }) => rankOf(box) > 0 && isAhead(node)), 0),
      },
      truncated: found.truncated || text.length > MAX_CHARS || ordered.length > MAX_CONTROLS,
    };
    watch();
    // Cutting a string can leave half of a surrogate pair, which is not Unicode.
    const whole = (/** @type {string} */ _, /** @type {unknown} */ value) => (typeof value === "string" ? value.toWellFormed() : value);
    return JSON.stringify({ page, patience: patience(text, hasDrawn), owed: timeOwed(text) }, whole);
  }

  /** @type {object | undefined} */
  let otherScheme;
  // The engine refuses these too, but may put an error page in this one's place.
  /** @type {{navigation?: EventTarget}} */ (globalThis).navigation?.addEventListener("navigate", (event) => {
    const { url } = /** @type {Event & {destination: {url: string}}} */ (event).destination;
    if (/^(?:https?|blob|about):/.test(url)) return;
    event.preventDefault();
    otherScheme = { OtherScheme: url.slice(0, 200).toWellFormed() };
  });

  /** Submits the form that the last act set off. */
  let resubmit = () => {};

  /** Runs an act on a control of the latest reading, unless it has changed since.
   * @param {number} handle @param {string | null} address @param {boolean} maySubmit
   * @param {(control: Control) => object | string | void} act */
  function actOn(handle, address, maySubmit, act) {
    const control = listed.get(handle);
    if (!control?.node.isConnected || addressOf(control.node) !== address) return JSON.stringify("Gone");
    // There is one tab, and a form's data would not survive being moved to it from another.
    for (const node of [control.node, ...document.querySelectorAll("form[target], base[target], [formtarget]")]) {
      for (const name of ["target", "formtarget"]) {
        if (attribute(node, name) === "_blank") node.removeAttribute(name);
      }
    }
    control.node.scrollIntoView({ block: "nearest", behavior: "instant" });
    const root = control.node.getRootNode();
    watch(root);
    actedAt = performance.now();
    // A script may send a form with no navigation to vet, so an unexpected one is held before it hears of it.
    /** @type {object | undefined} */
    let held;
    /** @param {Event} event */
    const hold = (event) => {
      const [form, button] = [event.target, /** @type {SubmitEvent} */ (event).submitter ?? null];
      if (maySubmit || !(form instanceof HTMLFormElement)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      const { action, post } = destinationOf(form, button);
      held = { Submits: { url: action.startsWith("http") ? action : location.href, submits: true, post, resolves_private: false } };
      resubmit = () => HTMLFormElement.prototype.requestSubmit.call(form, button);
    };
    for (const place of [window, root]) place.addEventListener("submit", hold, true);
    otherScheme = undefined;
    const refusal = act(control) ?? otherScheme;
    for (const place of [window, root]) place.removeEventListener("submit", hold, true);
    return JSON.stringify(refusal ?? held ?? "Done");
  }

  function release() {
    actedAt = performance.now();
    watch();
    resubmit();
    return JSON.stringify("Done");
  }

  /** A real click lands on the innermost element, where a page may be listening. It is never another control.
   * @param {HTMLElement} node @param {number} x @param {number} y */
  function innermost(node, x, y) {
    const hit = /** @type {Document} */ (node.getRootNode()).elementFromPoint(x, y);
    for (let inner = hit; inner && node.contains(inner); inner = inner.parentElement) {
      if (inner === node) return hit ?? node;
      const isAnchor = inner.matches("a[href^='#']") && !handles.has(inner);
      if (!isAnchor && (handles.has(inner) || inner.matches("a, button, input, label"))) break;
    }
    return node;
  }

  /** Events go to the very element that was judged, whatever is drawn over it.
   * @param {number} handle @param {string | null} address @param {boolean} maySubmit */
  const click = (handle, address, maySubmit) =>
    actOn(handle, address, maySubmit, ({ node }) => {
      const area = node.getBoundingClientRect();
      const at = {
        bubbles: true, cancelable: true, composed: true, view: window, detail: 1, pointerType: "mouse", isPrimary: true,
        clientX: area.left + area.width / 2, clientY: area.top + area.height / 2,
      };
      const target = innermost(node, at.clientX, at.clientY);
      for (const phase of ["over", "move", "down", "up"]) {
        const init = { ...at, buttons: phase === "down" ? 1 : 0 };
        target.dispatchEvent(new PointerEvent(`pointer${phase}`, init));
        if (target.dispatchEvent(new MouseEvent(`mouse${phase}`, init)) && phase === "down") node.focus({ preventScroll: true });
      }
      (target.isConnected ? target : node).dispatchEvent(new MouseEvent("click", at));
    });

  /** @param {Element} node @param {string[]} names */
  function announce(node, ...names) {
    for (const name of names) node.dispatchEvent(new Event(name, { bubbles: true, composed: true }));
  }

  /** @param {HTMLSelectElement} select @param {string} text */
  function choose(select, text) {
    const options = optionsOf(select);
    const option =
      options.find((option) => tidy(option.text) === tidy(text)) ??
      options.find((option) => fold(option.text) === fold(text)) ??
      options.find((option) => option.value === text);
    if (!option) return { NoOption: optionTexts(select) };
    option.selected = true;
    return announce(select, "input", "change");
  }

  /** Replaces a field's text through the editor, which is what frameworks listen to.
   * @param {HTMLElement} node @param {string} text */
  function fill(node, text) {
    const isInput = node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
    if (node instanceof HTMLInputElement && text && (formatOf(node) || node.type === "number")) {
      const trial = Object.assign(document.createElement("input"), { type: node.type, value: text });
      if (!trial.value) return { BadFormat: formatOf(node) || "1234.5" };
    }
    if (isInput) node.select();
    else getSelection()?.selectAllChildren(node);
    const key = { bubbles: true, composed: true, key: [...text].at(-1) ?? "Backspace" };
    node.dispatchEvent(new KeyboardEvent("keydown", key));
    // The editor writes wherever the focus is, and the page may have moved it.
    const isEditable = focused() === node && !formatOf(node) && !node.matches("input[type=range]");
    if (node.matches("input[type=password]")) return "Gone";
    if (!isEditable || !document.execCommand(text ? "insertText" : "delete", false, text)) {
      if (isInput) node.value = text;
      else node.textContent = text;
      announce(node, "input");
    }
    node.dispatchEvent(new KeyboardEvent("keyup", key));
    return announce(node, "change");
  }

  /** @param {HTMLElement} node */
  function pressReturn(node) {
    const key = { bubbles: true, cancelable: true, composed: true, key: "Enter", code: "Enter", keyCode: 13, which: 13 };
    const form = formOf(node);
    let isSubmitted = false;
    form?.addEventListener("submit", () => (isSubmitted = true), { once: true, capture: true });
    const isUnhandled = ["keydown", "keypress"].every((name) => node.dispatchEvent(new KeyboardEvent(name, key)));
    if (form && isUnhandled && !isSubmitted) {
      const button = fieldsOf(form).find(isSubmitter);
      if (button) button.click();
      else HTMLFormElement.prototype.requestSubmit.call(form);
    }
    node.dispatchEvent(new KeyboardEvent("keyup", key));
  }

  /** @param {number} handle @param {string} text @param {boolean} submit @param {boolean} maySubmit */
  const type = (handle, text, submit, maySubmit) =>
    actOn(handle, null, maySubmit, ({ node }) => {
      node.focus({ preventScroll: true });
      const refusal = node instanceof HTMLSelectElement ? choose(node, text) : fill(node, text);
      if (!refusal && submit) pressReturn(node);
      return refusal;
    });

  /** @param {number} right @param {number} down In screenfuls. */
  function scroll(right, down) {
    actedAt = performance.now();
    watch();
    scrolledPane = scroller();
    const [width, height] = [Math.min(scrolledPane.clientWidth, innerWidth), Math.min(scrolledPane.clientHeight, innerHeight)];
    scrolledPane.scrollBy({ left: right * width * 0.9, top: down * height * 0.9, behavior: "instant" });
    return JSON.stringify("Done");
  }

  return { read, change, click, type, release, scroll };
})();
