// The request bar: a small window over the app that the person is in. It runs no script of its own, and holds the
// draft of a new conversation.

const BAR_SIZE = { width: 640, height: 120 };

/** @type {Window | null} */
let requestBar = null;

/** @param {NonNullable<Message["summons"]>} summons */
async function answerSummons({ about, inBar }) {
  if (inBar && showBar(about)) return;
  aboutApp = about;
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  narrowSide();
  ask("comeForward");
  await openConversation(null);
  drawComposer();
}

/**
 * It says whether it could. On a Mac the page may open no window.
 * @param {string | null} about
 */
function showBar(about) {
  if (requestBar && !requestBar.closed) {
    requestBar.focus();
    return true;
  }
  const { width, height } = BAR_SIZE;
  const [left, top] = [(screen.width - width) / 2, screen.height / 5];
  const bar = IS_MAC ? null : open("", "", `popup,left=${left},top=${top},width=${width},height=${height}`);
  requestBar = bar;
  if (!bar) return false;
  // Chromium gives each of its windows the size that it was started with.
  bar.resizeTo(width, height);
  bar.moveTo(left, top);
  /** @type {HTMLTextAreaElement} */
  const field = h("textarea", {
    placeholder: invitation(about),
    "aria-label": t("Request", "Pedido"),
    spellcheck: "false",
    input: () => setNewDraft(field.value),
    keydown: (/** @type {KeyboardEvent} */ event) => takeBarKey(event, bar),
    // Whatever was typed is still there at the next call.
    blur: () => bar.close(),
    contextmenu: (event) => event.preventDefault(),
  });
  field.value = drafts.get("") ?? "";
  const hint = t("Enter sends it. Esc closes this.", "Enter envia. Esc fecha.");
  bar.document.title = t("Ask Ploy", "Pedir ao Ploy");
  bar.document.documentElement.lang = document.documentElement.lang;
  bar.document.head.append(
    ...[...document.querySelectorAll("style, link, meta[name]")].map((it) => it.cloneNode(true)),
  );
  bar.document.body.className = "request-bar";
  bar.document.body.append(field, h("small", {}, hint));
  field.focus();
  return true;
}

/** @param {string} words */
function setNewDraft(words) {
  if (lastingKey(draftKey)) keepDraft("", words);
  else setRequest(words);
}

/**
 * @param {KeyboardEvent} event
 * @param {Window} bar
 */
async function takeBarKey(event, bar) {
  if (event.isComposing) return;
  if (event.key === "Escape") bar.close();
  if (isBrowsersKey(event)) event.preventDefault();
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  const request = drafts.get("") ?? "";
  if (!request.trim()) return;
  bar.close();
  await openConversation(null);
  const reply = ask("submitAlone", { request, called: true });
  setNewDraft("");
  if ((await reply) !== undefined) return;
  restoreDraft("", request);
  ask("comeForward");
}
