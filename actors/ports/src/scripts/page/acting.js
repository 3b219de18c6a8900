// Clicks and types.
/* exported release, click, type */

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
