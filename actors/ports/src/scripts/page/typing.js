// Fills fields. The engine's own keyboard does it if it can, and the engine's editor if not.
/* exported HEARING, announce, isPlainField, beginTyping, endTyping, typedText, pressReturn */

const KEY_EVENTS = ["keydown", "keypress", "beforeinput", "keyup"];
/** An editor that keeps its own document hears of a selection within this many milliseconds. */
const HEARING = 40;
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

/** Sets what takes no keys. Anything else gets the focus, with its text or a stretch of that selected.
 * @param {number} handle @param {string} text @param {boolean} maySubmit @param {Stretch | null} stretch */
async function beginTyping(handle, text, maySubmit, stretch) {
  const begun = beginAct(handle, null, maySubmit);
  if (!begun) return JSON.stringify("Gone");
  const { node } = begun;
  if (window !== top) focus();
  node.focus({ preventScroll: true });
  begun.stretch = stretch;
  if (stretch && (focused() !== node || !selectIn(node, stretch))) return endAct("Unselectable");
  if (node instanceof HTMLSelectElement) return endAct(choose(node, text));
  if (hasTurnedSecret(node)) return endAct("Gone");
  if (node instanceof HTMLInputElement && text && (formatOf(node) || node.type === "number")) {
    const trial = Object.assign(document.createElement("input"), { type: node.type, value: text });
    if (!trial.value) return endAct({ BadFormat: formatOf(node) || "1234.5" });
  }
  if (formatOf(node) || node.matches("input[type=range]") || focused() !== node) return endTyping(text, false);
  if (!stretch) selectIn(node);
  if (!isPlainField(node) || drawnEditors.has(node)) await pause(HEARING);
  if (stretch && !isPlainField(node) && text.includes("\n")) return typeParagraphs(node, text).then(() => endAct());
  guard(begun, KEY_EVENTS, (event) => event.composedPath().includes(fieldOf(begun)) && !hasTurnedSecret(begun.node));
  return JSON.stringify({ Focused: { is_line: node instanceof HTMLInputElement } });
}

/** @param {HTMLElement} editor @param {"insertText" | "insertParagraph" | "delete"} command @param {string} text */
function edit(editor, command, text) {
  const selection = getSelection();
  const targetRanges = selection?.rangeCount ? [new StaticRange(selection.getRangeAt(0))] : [];
  const intent = { inputType: command === "delete" ? "deleteContentBackward" : command, data: text || null, targetRanges };
  // An editor may make the change itself on hearing of it. React still listens by the older name.
  const offer = (/** @type {string} */ name) => editor.dispatchEvent(new InputEvent(name, { ...intent, bubbles: true, cancelable: true, composed: true }));
  const isLeftToEngine = offer("beforeinput") && (!text || offer("textInput"));
  if (isLeftToEngine && focused() === editor) document.execCommand(command, false, text);
}

/** An editor drops a line break that comes amid a text, and Return might send. So each paragraph is asked for by name.
 * @param {HTMLElement} editor @param {string} text */
async function typeParagraphs(editor, text) {
  for (const piece of text.split(/(\n)/).filter(Boolean)) {
    if (piece === "\n") edit(editor, "insertParagraph", "");
    else edit(editor, "insertText", piece);
    await pause(HEARING);
  }
}

/** @param {HTMLElement} node @param {string} text @param {Stretch | null} [stretch] */
function fill(node, text, stretch) {
  const key = { bubbles: true, composed: true, key: [...text].at(-1) ?? "Backspace" };
  // Such an editor would act on a key's name, and then on its input too.
  if (isPlainField(node) && !(drawnEditors.has(node) && text)) node.dispatchEvent(new KeyboardEvent("keydown", key));
  if (hasTurnedSecret(node)) return;
  // The editor writes wherever the focus is, and the page may have moved it.
  const isEditable = focused() === node && !formatOf(node) && !node.matches("input[type=range]");
  if (isPlainField(node)) {
    if (isEditable && !drawnEditors.has(node) && !stretch) node.select();
    if (!isEditable || !document.execCommand(text ? "insertText" : "delete", false, text)) {
      if (stretch) node.setRangeText(text);
      else node.value = text;
      announce(node, "input");
    }
  } else if (isEditable) edit(node, text ? "insertText" : "delete", text);
  node.dispatchEvent(new KeyboardEvent("keyup", key));
}

/** @param {string} text @param {boolean} wasReal */
function endTyping(text, wasReal) {
  if (!act) return JSON.stringify("Gone");
  const [node, hasStrayed] = [fieldOf(act), act.hasStrayed];
  if (!node.isConnected && (hasStrayed || !wasReal)) return endAct("Gone");
  act.isUnguarded = true;
  act.isDrawnWhole = !!text.trim() && text.split("\n").length <= MAX_DRAWN_LINES;
  if (hasStrayed && !selectIn(node, act.stretch)) return endAct("Gone");
  if (!wasReal || hasStrayed) fill(node, text, act.stretch);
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
