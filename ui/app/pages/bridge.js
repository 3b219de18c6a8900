// The channel to the app, and the view that it sends.

/** @type {Parts} */
const view = {
  setup: {
    lang: "en",
    settings: {},
    fault: null,
    models: [],
    otherModel: "",
    hasKey: false,
    hasShortcut: false,
    hearsKeys: false,
  },
  rows: [],
  attached: [],
  thread: { key: null, turns: [] },
  shot: null,
};

/** @type {Map<number, (reply: Message) => void>} */
const awaitedReplies = new Map();
let lastAsk = 0;

/**
 * Asks the app for something. A refusal is the reply's `error`.
 * @param {string} name
 * @param {object} [details]
 * @returns {Promise<Message>}
 */
function tryAsking(name, details = {}) {
  const id = ++lastAsk;
  // Half of a surrogate pair, which a paste can bring, is not text that the app can read.
  const mend = (/** @type {string} */ _, /** @type {unknown} */ it) =>
    typeof it === "string" ? it.toWellFormed() : it;
  window.ployPost?.(JSON.stringify({ id, ask: name, ...details }, mend));
  return new Promise((resolve) => awaitedReplies.set(id, resolve));
}

/**
 * Asks the app for something, and shows a refusal to the person.
 * @param {string} name
 * @param {object} [details]
 * @returns {Promise<any>} The result, or `undefined` if it was refused.
 */
async function ask(name, details) {
  const { result, error } = await tryAsking(name, details);
  if (error) toast(error);
  return result;
}

window.ployReceive = (text) => {
  /** @type {Message} */
  const message = JSON.parse(text);
  if (message.parts) {
    Object.assign(view, message.parts);
    for (const name of Object.keys(view)) {
      if (name.startsWith("turn ") && !view.thread.turns.includes(name.slice(5)))
        Reflect.deleteProperty(view, name);
    }
    draw();
  }
  if (message.warning) toast(message.warning);
  if (message.unsent) restoreDraft(message.unsent.key, message.unsent.request);
  if (message.summons) answerSummons(message.summons);
  if (message.barTyped !== undefined) setNewDraft(message.barTyped);
  if (message.barSent) sendFromBar();
  if (message.id) {
    awaitedReplies.get(message.id)?.(message);
    awaitedReplies.delete(message.id);
  }
};

/** The open conversation's tasks. */
function turns() {
  return view.thread.turns.map((id) => view[`turn ${id}`]);
}

function isAnyTaskLive() {
  return view.rows.some((row) => row.updated === null);
}

/** @param {Turn} turn */
function actionsOf(turn) {
  return turn.items.filter((item) => "call" in item);
}

const toasts = h("div", { class: "toasts", role: "status" });
const MAX_TOASTS = 3;

/**
 * Tells the person something, until they dismiss it or move on.
 * @param {string} words
 * @param {HTMLElement} [offer] A button for what they may want next.
 */
function toast(words, offer) {
  const message = requoted(words);
  if ([...toasts.querySelectorAll("p")].some((shown) => shown.textContent === message)) return;
  const dismiss = iconButton("close", t("Dismiss", "Fechar"), () => dismiss.parentElement?.remove());
  toasts.append(h("div", { class: "toast" }, h("p", {}, message), offer, dismiss));
  if (toasts.children.length > MAX_TOASTS) toasts.firstElementChild?.remove();
}

function clearToasts() {
  toasts.replaceChildren();
}
