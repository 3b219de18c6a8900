// Which elements are controls, and of what kind.
/* exported INPUT_ROLES, TYPED_ROLES, roleOf, replacedSelect, drawnEditors, editorKeys, listeningElements */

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
const TYPED_ROLES = new Set(["Field", "Textarea", "Password", "Select", "Slider"]);

/** A control's role as Rust names it, "Plain" for anything else that takes clicks, or "".
 * @param {Element} node @param {string} role @param {boolean} startsPointer */
function roleOf(node, role, startsPointer) {
  if (node instanceof HTMLInputElement) {
    if (isPassword(node)) return "Password";
    // A drop-down is listed by its value, which a card's field never is.
    return node.readOnly && role === "combobox" && !isPayment(node, givenName(node)) ? "Button" : (INPUT_ROLES[node.type] ?? "Field");
  }
  const tag = node.localName;
  if (tag === "select") return "Select";
  if (tag === "textarea") return "Textarea";
  if ((tag === "body" || node.hasAttribute("contenteditable")) && /** @type {HTMLElement} */ (node).isContentEditable) return "Textarea";
  if (role && Object.hasOwn(ARIA_ROLES, role)) return ARIA_ROLES[role];
  if (tag === "a" && node.hasAttribute("href")) return "Link";
  if (tag === "button" || tag === "summary") return "Button";
  // A styled box often hides the real one, and leaves its label to be clicked.
  const box = node instanceof HTMLLabelElement ? node.control : null;
  if (box instanceof HTMLInputElement && /^(?:checkbox|radio|file)$/.test(box.type)) {
    const style = getComputedStyle(box);
    return style.display === "none" || style.visibility !== "visible" ? INPUT_ROLES[box.type] : "";
  }
  if (tag === "label" || tag === "body" || tag === "html") return "";
  if (startsPointer && drawsBox(node)) return "";
  return startsPointer || node.hasAttribute("onclick") || node.hasAttribute("onmousedown") ? "Plain" : "";
}

/** A styled list often hides the real select just before it, and takes its value from there. @param {Element} hidden */
function replacedSelect(hidden) {
  const [inner, styled] = [hidden.localName === "select" ? hidden : hidden.firstElementChild, hidden.nextElementSibling];
  if (!(inner instanceof HTMLSelectElement) || !styled || styled.localName === "select") return null;
  return /select|chosen|dropdown/i.test(attribute(styled, "class")) && styled.getClientRects().length ? inner : null;
}

/** Each code editor, by the hidden field through which it takes keys. @type {WeakMap<Element, HTMLElement>} */
const drawnEditors = new WeakMap();

/** That field, if this element is or holds one. @param {Element} hidden */
function editorKeys(hidden) {
  const [field, editor] = [hidden.localName === "textarea" ? hidden : hidden.firstElementChild, hidden.parentElement];
  if (!(field instanceof HTMLTextAreaElement) || field.readOnly || !editor || !field.getClientRects().length) return null;
  if (!/editor|code/.test(wordsOfNames(editor)) || editor.querySelector("[contenteditable=true]")) return null;
  drawnEditors.set(field, editor);
  return field;
}

/** The elements that have a listener for clicks or for the pointer, as probe.js tells them.
 * @param {"ploy-listens" | "ploy-hovers"} kind */
function listeningElements(kind) {
  /** @type {Set<EventTarget>} */
  const found = new Set();
  const note = (/** @type {Event} */ event) => found.add(event.composedPath()[0]);
  addEventListener(kind, note, true);
  dispatchEvent(new Event(`${kind}?`));
  removeEventListener(kind, note, true);
  return found;
}
