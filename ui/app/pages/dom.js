// Building elements. Every string that gets in here becomes a text node or an attribute's value.
"use strict";

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * An attribute that is a function listens to the event of its name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0 || value === "") element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/** @type {WeakMap<Element, string>} */
const painted = new WeakMap();

/** The control under a press that hasn't ended. Replacing it would lose the click. @type {Element | null} */
let pressedControl = null;
/** The rebuilds that wait for that press. @type {Map<Element, () => void>} */
const heldPaints = new Map();

addEventListener("pointerdown", ({ target, button }) => {
  // A select's menu takes the release, so its press would never end here.
  const isPlain = button === 0 && target instanceof Element && !target.closest("select");
  pressedControl = isPlain ? target.closest("button, label, a, summary") : null;
});
for (const end of ["pointerup", "pointercancel", "blur"]) {
  addEventListener(end, () => {
    pressedControl = null;
    // The click comes straight after the release, and so before this.
    setTimeout(() => [...heldPaints.values()].forEach((repaint) => repaint()));
  });
}

/**
 * Rebuilds an element's content if what it shows has changed, and gives the focus back by id.
 * @param {Element} element
 * @param {unknown} shown
 * @param {() => Child[]} build
 */
function paint(element, shown, build) {
  const signature = JSON.stringify([document.documentElement.lang, shown]);
  heldPaints.delete(element);
  if (painted.get(element) === signature) return;
  if (element.contains(pressedControl)) {
    heldPaints.set(element, () => paint(element, shown, build));
    return;
  }
  painted.set(element, signature);
  const focused = element.contains(document.activeElement) ? document.activeElement?.id : "";
  element.replaceChildren(...present(build()));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * @param {string} label
 * @param {() => unknown} click
 * @param {Attributes} [attributes]
 */
function button(label, click, attributes = {}) {
  return h("button", { type: "button", class: "button", click, ...attributes }, label);
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} click
 * @param {Attributes} [attributes]
 */
function iconButton(name, label, click, attributes = {}) {
  const usual = { type: "button", class: "tool", title: label, "aria-label": label, click };
  return h("button", { ...usual, ...attributes }, icon(name));
}

/**
 * @param {Attributes} attributes
 * @param {[string, string][]} options Each value and its label.
 * @param {unknown} chosen
 * @param {(value: string) => unknown} choose
 */
function select(attributes, options, chosen, choose) {
  const choices = options.map(([value, label]) =>
    h("option", { value, selected: value === String(chosen) }, label),
  );
  return h("select", { ...attributes, change: (event) => choose(event.target.value) }, ...choices);
}

/**
 * A row of tabs that the arrow keys move along.
 * @template {string} Name
 * @param {string} id Its panel's.
 * @param {[Name, ...Child[]][]} tabs Each name and its label.
 * @param {Name} chosen
 * @param {(name: Name) => void} choose
 */
function tabButtons(id, tabs, chosen, choose) {
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
  return tabs.map(([name, ...label], index) => {
    /** @param {KeyboardEvent} event */
    const keydown = (event) => {
      if (!steps[event.key]) return;
      const [next] = tabs[(index + tabs.length + steps[event.key]) % tabs.length];
      choose(next);
      document.getElementById(`${id}-${next}`)?.focus();
    };
    const state = { "aria-selected": String(name === chosen), tabindex: name === chosen ? 0 : -1 };
    const tab = { type: "button", role: "tab", id: `${id}-${name}`, "aria-controls": id };
    return h("button", { ...tab, ...state, keydown, click: () => choose(name) }, ...label);
  });
}

/** @param {Working} working */
function progressBar({ what, share, megabytes, minutesLeft }) {
  const [done, all] = (megabytes ?? []).map((count) => count.toLocaleString(document.documentElement.lang));
  const amount = megabytes
    ? t(`${done} of ${all} MB`, `${done} de ${all} MB`)
    : `${Math.floor(share * 100)}%`;
  const time =
    minutesLeft && (minutesLeft < 120 ? `${minutesLeft} min` : `${Math.round(minutesLeft / 60)} h`);
  const left = time && t(`about ${time} left`, `cerca de ${time} para acabar`);
  const label = what || t("Starting…", "A começar…");
  return h(
    "div",
    { class: "working" },
    h("p", {}, h("span", {}, label), h("span", {}, [amount, left].filter(Boolean).join(" · "))),
    h("progress", { value: share, "aria-label": label }),
  );
}

/**
 * Asks before something that can't be taken back.
 * @param {{title: string, subject: string, warning: string, verb: string}} words
 * @param {() => unknown} act
 */
function confirmFirst({ title, subject, warning, verb }, act) {
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "alert", role: "alertdialog", "aria-labelledby": "alert-title", close: () => dialog.remove() },
    h("h2", { id: "alert-title" }, title),
    h("p", { class: "subject" }, subject),
    h("p", {}, warning),
    h(
      "div",
      { class: "buttons" },
      button(t("Cancel", "Cancelar"), () => dialog.close()),
      button(verb, () => (dialog.close(), act()), { class: "button danger" }),
    ),
  );
  document.body.appendChild(dialog).showModal();
}

const IS_MAC = navigator.userAgent.includes("Macintosh");

/**
 * A shortcut as this system writes it.
 * @param {string} key
 * @param {boolean} [alt]
 */
function shortcut(key, alt = false) {
  return IS_MAC ? `${alt ? "⌥" : ""}⌘${key}` : `Ctrl+${alt ? "Alt+" : ""}${key}`;
}

/**
 * @param {string} label
 * @param {string} key
 * @param {boolean} [alt]
 */
function withKeys(label, key, alt = false) {
  return `${label} (${shortcut(key, alt)})`;
}
