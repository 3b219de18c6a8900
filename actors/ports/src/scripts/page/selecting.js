// Selects all of a field's text, or a stretch of it.
/* exported selectIn, selectStretch */

/** Where each character of an editor's text is drawn. A break between paragraphs is nowhere.
 * @param {HTMLElement} editor @param {string} text */
function placesOf(editor, text) {
  /** @type {({node: Text, offset: number} | undefined)[]} */
  const places = [];
  const walker = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
  for (let node, at = 0; (node = /** @type {Text | null} */ (walker.nextNode())); ) {
    if (!node.parentElement?.getClientRects().length) continue;
    for (let offset = 0; offset < node.length && at < text.length; offset++) {
      const drawn = node.data[offset];
      if (drawn === "\ufeff") continue;
      const isSpace = /\s/.test(drawn);
      while (!isSpace && /\s/.test(text[at] ?? "")) at++;
      // The markup has white space that isn't drawn, and a style may change a letter's case.
      if (isSpace ? drawn === text[at] || text[at] === " " : drawn.toLowerCase() === text[at]?.toLowerCase()) places[at++] = { node, offset };
      else if (!isSpace) return [];
    }
  }
  return places;
}

/** @param {HTMLElement} editor @param {string} text @param {number} start @param {number} end */
function selectInEditor(editor, text, start, end) {
  const places = placesOf(editor, text);
  /** @param {number} at */
  const ahead = (at) => places.slice(at).find(Boolean);
  /** @param {number} at */
  const behind = (at) => {
    const last = places.slice(0, at).findLast(Boolean);
    return last && { node: last.node, offset: last.offset + 1 };
  };
  // What is typed takes the style of the text that the selection starts in.
  const from = (start < end && places[start]) || (start === 0 || text[start - 1] === "\n" ? ahead(start) : behind(start));
  const to = start === end ? from : text[end - 1] === "\n" ? ahead(end) : behind(end);
  if (from && to) getSelection()?.setBaseAndExtent(from.node, from.offset, to.node, to.offset);
  return !!from && !!to;
}

/** Says whether the stretch is there. @param {HTMLElement} node @param {Stretch | null} [stretch] */
function selectIn(node, stretch) {
  if (stretch) {
    const [text, start] = [textIn(node), stretch.before.length];
    if (drawnEditors.has(node) || !text.startsWith(stretch.before + stretch.text)) return false;
    if (!isPlainField(node)) return selectInEditor(node, text, start, start + stretch.text.length);
    // A field for a number or an e-mail address has no selection to set.
    if (node.selectionStart === null) return false;
    node.setSelectionRange(start, start + stretch.text.length);
  } else if (drawnEditors.has(node)) {
    const modifier = navigator.platform.startsWith("Mac") ? "metaKey" : "ctrlKey";
    node.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, cancelable: true, key: "a", code: "KeyA", keyCode: 65, [modifier]: true }));
  } else if (isPlainField(node)) node.select();
  else getSelection()?.selectAllChildren(node);
  return true;
}

/** @param {number} handle @param {Stretch} stretch */
async function selectStretch(handle, stretch) {
  const node = beginAct(handle, null, false)?.node;
  if (!node) return JSON.stringify("Gone");
  if (window !== top) focus();
  node.focus({ preventScroll: true });
  if (!selectIn(node, stretch)) return endAct("Unselectable");
  await pause(HEARING);
  return endAct();
}
