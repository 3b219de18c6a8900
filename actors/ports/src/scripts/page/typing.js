// Fills fields. The engine's own keyboard does it if it can, and the engine's editor if not.
/* exported announce, beginTyping, endTyping, typedText, pressReturn */

const KEY_EVENTS = ["keydown", "keypress", "beforeinput", "keyup"];
const MAX_READ_BACK = 200_000;
/** A code editor draws only the lines in view, among their numbers, so a longer text can't be read back, nor an empty one. */
const MAX_DRAWN_LINES = 10;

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

/** @param {HTMLElement} node @returns {node is HTMLInputElement | HTMLTextAreaElement} */
const isPlainField = (node) => node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
/** @param {HTMLElement} node */
const hasTurnedSecret = (node) => node instanceof HTMLInputElement && isPassword(node);

/** @param {HTMLElement} node */
function selectAllOf(node) {
  if (drawnEditors.has(node)) {
    const modifier = navigator.platform.startsWith("Mac") ? "metaKey" : "ctrlKey";
    node.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, cancelable: true, key: "a", code: "KeyA", keyCode: 65, [modifier]: true }));
  } else if (isPlainField(node)) node.select();
  else getSelection()?.selectAllChildren(node);
}

/** An act's field. A page may swap it for one just like it as soon as it is used, and that is then the field.
 * @param {Act} begun */
function fieldOf(begun) {
  const [old, now] = [begun.node, focused()];
  const isLike = (/** @type {string} */ name) => now && attribute(now, name) === attribute(old, name);
  if (old.isConnected || !(now instanceof HTMLElement) || now.localName !== old.localName) return old;
  if (!["type", "name", "autocomplete"].every(isLike) || hasTurnedSecret(now) || isPayment(now, "")) return old;
  const control = listed.get(handleOf(old));
  if (control) control.node = now;
  return (begun.node = now);
}

/** Sets what takes no keys. Anything else gets the focus, with its text selected.
 * @param {number} handle @param {string} text @param {boolean} maySubmit */
async function beginTyping(handle, text, maySubmit) {
  const begun = beginAct(handle, null, maySubmit);
  if (!begun) return JSON.stringify("Gone");
  const { node } = begun;
  if (window !== top) focus();
  node.focus({ preventScroll: true });
  if (node instanceof HTMLSelectElement) return endAct(choose(node, text));
  if (hasTurnedSecret(node)) return endAct("Gone");
  if (node instanceof HTMLInputElement && text && (formatOf(node) || node.type === "number")) {
    const trial = Object.assign(document.createElement("input"), { type: node.type, value: text });
    if (!trial.value) return endAct({ BadFormat: formatOf(node) || "1234.5" });
  }
  if (formatOf(node) || node.matches("input[type=range]") || focused() !== node) return endTyping(text, false);
  selectAllOf(node);
  // An editor that keeps its own document hears of the selection a moment later.
  if (!isPlainField(node) || drawnEditors.has(node)) await pause(40);
  guard(begun, KEY_EVENTS, (event) => event.composedPath().includes(fieldOf(begun)) && !hasTurnedSecret(begun.node));
  return JSON.stringify({ Focused: { is_line: node instanceof HTMLInputElement } });
}

/** @param {HTMLElement} node @param {string} text */
function fill(node, text) {
  const key = { bubbles: true, composed: true, key: [...text].at(-1) ?? "Backspace" };
  // Such an editor would act on a key's name, and then on its input too.
  if (isPlainField(node) && !(drawnEditors.has(node) && text)) node.dispatchEvent(new KeyboardEvent("keydown", key));
  if (hasTurnedSecret(node)) return;
  // The editor writes wherever the focus is, and the page may have moved it.
  const isEditable = focused() === node && !formatOf(node) && !node.matches("input[type=range]");
  if (isPlainField(node)) {
    if (isEditable && !drawnEditors.has(node)) node.select();
    if (!isEditable || !document.execCommand(text ? "insertText" : "delete", false, text)) {
      node.value = text;
      announce(node, "input");
    }
  } else if (isEditable) {
    const selection = getSelection();
    const targetRanges = selection?.rangeCount ? [new StaticRange(selection.getRangeAt(0))] : [];
    const intent = { inputType: text ? "insertText" : "deleteContentBackward", data: text || null, targetRanges };
    // An editor may make the change itself on hearing of it. React still listens by the older name.
    const offer = (/** @type {string} */ name) => node.dispatchEvent(new InputEvent(name, { ...intent, bubbles: true, cancelable: true, composed: true }));
    const isLeftToEngine = offer("beforeinput") && (!text || offer("textInput"));
    if (isLeftToEngine && focused() === node) document.execCommand(text ? "insertText" : "delete", false, text);
  }
  node.dispatchEvent(new KeyboardEvent("keyup", key));
}

/** @param {string} text @param {boolean} wasReal */
function endTyping(text, wasReal) {
  if (!act) return JSON.stringify("Gone");
  const [node, hasStrayed] = [fieldOf(act), act.hasStrayed];
  if (!node.isConnected && (hasStrayed || !wasReal)) return endAct("Gone");
  act.isUnguarded = true;
  act.isDrawnWhole = !!text.trim() && text.split("\n").length <= MAX_DRAWN_LINES;
  if (hasStrayed) selectAllOf(node);
  if (!wasReal || hasStrayed) fill(node, text);
  if (hasTurnedSecret(node)) return endAct("Gone");
  announce(node, "change");
  return endAct();
}

/** All that the field of the latest act holds, or null if that can't be told. */
function typedText() {
  const node = act && fieldOf(act);
  // Other fields that are too small to show their text pass it on, and are emptied.
  const shows = node?.isConnected && (drawnEditors.has(node) ? act?.isDrawnWhole : node.offsetWidth > 4);
  const isTold = shows && !(node instanceof HTMLSelectElement) && !hasTurnedSecret(node) && !secretFields.cards.has(node);
  return JSON.stringify(isTold ? textIn(node).slice(0, MAX_READ_BACK).toWellFormed() : null);
}

/** @param {number} handle @param {boolean} maySubmit */
function pressReturn(handle, maySubmit) {
  const node = beginAct(handle, null, maySubmit)?.node;
  if (!node) return JSON.stringify("Gone");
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
  return endAct();
}
