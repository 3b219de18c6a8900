// What was typed and not sent. The app keeps a copy on the disk, so that a crash loses none of it.

/** By conversation. A new one's key is empty. @type {Map<string, string>} */
const drafts = new Map();
/** The conversation whose draft is in the box. @type {string | null} */
let draftKey = null;
/** How many requests back ↑ has gone. */
let recalled = 0;

/**
 * A conversation has only a stand-in for a key until its first task begins, and counts as new until then.
 * @param {string | null} key
 */
function lastingKey(key) {
  return key && !/^(own|queued)-/.test(key) ? key : "";
}

/**
 * @param {string} key
 * @param {string} words
 */
function keepDraft(key, words) {
  if ((drafts.get(key) ?? "") === words) return;
  drafts.set(key, words);
  tryAsking("draft", { key, words });
}

/** Changes the box's draft for the open conversation's. It says whether it had to. */
function followDraft() {
  const [was, now] = [draftKey, view.thread.key];
  if (was === now) return false;
  draftKey = now;
  const hasBegun =
    was !== null && !lastingKey(was) && now !== null && !view.rows.some((row) => row.key === was);
  if (hasBegun) keepDraft("", "");
  setRequest(hasBegun ? requestBox.value : (drafts.get(lastingKey(now)) ?? ""));
  return true;
}

/**
 * Puts words back ahead of whatever has been typed since.
 * @param {string} key
 * @param {string} words
 */
function restoreDraft(key, words) {
  const whole = [words, drafts.get(key)].filter(Boolean).join("\n");
  keepDraft(key, whole);
  if (key === lastingKey(draftKey)) setRequest(whole);
  drawSidebar();
}

/** @param {Record<string, string>} saved What the last window left. */
function takeSavedDrafts(saved) {
  for (const [key, words] of Object.entries(saved)) restoreDraft(key, words);
}

/**
 * Steps through the conversation's requests, as long as the box is empty or holds one of them untouched.
 * @param {number} step 1 goes back, and -1 forward.
 */
function recall(step) {
  const own = turns().filter((turn) => turn.driver === "model" && !turn.imported);
  const requests = ["", ...own.map((turn) => turn.request).reverse()];
  if (!requestBox.value) recalled = 0;
  const wanted = requests[recalled + step];
  // Within a request of several lines, the arrows move the caret first.
  const { value, selectionStart } = requestBox;
  const hasLines = (step > 0 ? value.slice(0, selectionStart) : value.slice(selectionStart)).includes("\n");
  if (value !== requests[recalled] || wanted === undefined || hasLines) return false;
  recalled += step;
  setRequest(wanted);
  return true;
}
