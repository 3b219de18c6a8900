// What a page's style sheets show under the pointer.
/* exported PRETEND_HOVER, lineage, hoverHostsSeen, hoverHosts, styleAsHovered */

const MAX_STYLE_RULES = 50_000;
const MAX_HOVER_RULES = 200;
const MAX_HOVER_TARGETS = 2_000;
const HOVER = /(?<!\\):hover\b/g;
/** The compound selector that `:hover` is a part of. */
const HOVERED_PART = /((?:\\.|\([^()]*\)|[^\s>+~,()\\])+?):hover\b/;
const PRETEND_HOVER = "data-ploy-hover";
const SHOWING = ["display", "visibility", "opacity", "max-height", "height", "left", "transform"];

/** An element and those around it, through shadow roots. @param {Element | null} node */
function* lineage(node) {
  for (; node; node = node.assignedSlot ?? node.parentElement ?? /** @type {ShadowRoot | null} */ (node.parentNode)?.host ?? null) yield node;
}

/** @type {WeakMap<CSSStyleSheet, {count: number, found: HoverRule[]}>} */
const hoverRulesBySheet = new WeakMap();

/** @param {CSSStyleSheet} sheet */
function hoverRulesIn(sheet) {
  /** @type {HoverRule[]} */
  const found = [];
  let budget = MAX_STYLE_RULES;
  /** @param {CSSRuleList} rules @param {string} outer The selector that these are nested in. */
  const search = (rules, outer) => {
    for (const rule of rules) {
      if (budget-- <= 0) return;
      const { selectorText, style, cssRules, styleSheet } = /** @type {CSSStyleRule & CSSImportRule} */ (rule);
      const selector = outer && selectorText ? selectorText.replaceAll("&", `:is(${outer})`).slice(0, 2_000) : (selectorText ?? outer);
      if (selector.includes(":hover") && style) found.push({ rule, selector, shows: SHOWING.some((name) => style.getPropertyValue(name)) });
      if (cssRules?.length) search(cssRules, selector);
      if (styleSheet) found.push(...hoverRulesIn(styleSheet));
    }
  };
  try {
    const [known, count] = [hoverRulesBySheet.get(sheet), sheet.cssRules.length];
    if (known?.count === count) return known.found;
    search(sheet.cssRules, "");
    hoverRulesBySheet.set(sheet, { count, found });
  } catch {
    // Another site's sheet can't be read.
  }
  return found;
}

/** @param {Document | ShadowRoot} root */
const hoverRulesOf = (root) => [...root.styleSheets, ...(root.adoptedStyleSheets ?? [])].flatMap(hoverRulesIn);

/** One stays among these while it is showing what it hid. @type {WeakSet<Element>} */
const hoverHostsSeen = new WeakSet();

/** @param {Element} node */
function isKeptBack(node) {
  const style = getComputedStyle(node);
  if (style.display === "none" || style.visibility !== "visible" || parseFloat(style.opacity) < 0.05) return true;
  return isOutOfSight(node, style, style.display, style.position);
}

/** The elements that show another when the pointer is on them. */
function hoverHosts() {
  let budget = MAX_HOVER_TARGETS;
  const reachesOther = (/** @type {HoverRule} */ { selector, shows }) => shows && /:hover[^\s,]*\s/.test(selector);
  for (const { selector } of hoverRulesOf(document).filter(reachesOther).slice(0, MAX_HOVER_RULES)) {
    // Commas outside brackets part a rule's selectors.
    for (const one of selector.split(/,(?![^(]*\))/)) {
      const hovered = HOVERED_PART.exec(one)?.[1];
      if (!hovered) continue;
      try {
        for (const shown of document.querySelectorAll(one.replace(HOVER, ":is(*)"))) {
          if (budget-- <= 0) return hoverHostsSeen;
          const beside = shown.previousElementSibling;
          const host = beside?.matches(hovered) && /[+~]/.test(one) ? beside : shown.parentElement?.closest(hovered);
          if (host && !hoverHostsSeen.has(host) && isKeptBack(shown)) hoverHostsSeen.add(host);
        }
      } catch {
        // The part is no selector by itself.
      }
    }
  }
  return hoverHostsSeen;
}

/** Where there is no real pointer, an attribute stands in for `:hover`. @param {Element[]} left @param {Element[]} entered */
function styleAsHovered(left, entered) {
  for (const node of left) node.removeAttribute(PRETEND_HOVER);
  for (const node of entered) node.setAttribute(PRETEND_HOVER, "");
  const roots = new Set(entered.map((node) => /** @type {Document} */ (node.getRootNode())));
  for (const { rule } of [...roots].flatMap(hoverRulesOf)) {
    if (!(rule instanceof CSSStyleRule) || rule.selectorText.includes(PRETEND_HOVER)) continue;
    rule.selectorText = rule.selectorText.replace(HOVER, `:is(:hover, [${PRETEND_HOVER}])`);
  }
}
