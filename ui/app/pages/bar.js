// The request bar: a small window over the app that the person is in. It runs no script of its own, and holds the
// draft of a new conversation. On a Mac it is a panel of the system's.

const BAR_SIZE = { width: 640, height: 120 };

/** @type {Window | null} */
let requestBar = null;

/** @param {NonNullable<Message["summons"]>} summons */
async function answerSummons({ about, inBar }) {
  const words = {
    title: t("Ask Ploy", "Pedir ao Ploy"),
    invitation: invitation(about),
    hint: t("Enter sends it. Esc closes this.", "Enter envia. Esc fecha."),
    draft: drafts.get("") ?? "",
  };
  if (inBar && (IS_MAC ? await ask("openBar", words) : showBar(words))) return;
  aboutApp = about;
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  narrowSide();
  ask("comeForward");
  await openConversation(null);
  drawComposer();
}

/**
 * It says whether it could.
 * @param {BarWords} words
 */
function showBar({ title, invitation, hint, draft }) {
  if (requestBar && !requestBar.closed) {
    requestBar.focus();
    return true;
  }
  const { width, height } = BAR_SIZE;
  const [left, top] = [(screen.width - width) / 2, screen.height / 5];
  const bar = open("", "", `popup,left=${left},top=${top},width=${width},height=${height}`);
  requestBar = bar;
  if (!bar) return false;
  // Chromium gives each of its windows the size that it was started with.
  bar.resizeTo(width, height);
  bar.moveTo(left, top);
  /** @type {HTMLTextAreaElement} */
  const field = h("textarea", {
    placeholder: invitation,
    "aria-label": t("Request", "Pedido"),
    spellcheck: "false",
    input: () => setNewDraft(field.value),
    keydown: (/** @type {KeyboardEvent} */ event) => takeBarKey(event, bar),
    // Whatever was typed is still there at the next call.
    blur: () => bar.close(),
    contextmenu: (event) => event.preventDefault(),
  });
  field.value = draft;
  bar.document.title = title;
  bar.document.documentElement.lang = document.documentElement.lang;
  bar.document.head.append(
    ...[...document.querySelectorAll("style, link, meta[name]")].map((it) => it.cloneNode(true)),
  );
  const heading = h("h1", { class: "unseen" }, title);
  bar.document.body.append(h("main", { class: "request-bar" }, heading, field, h("small", {}, hint)));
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
function takeBarKey(event, bar) {
  if (event.isComposing) return;
  if (event.key === "Escape") bar.close();
  if (isBrowsersKey(event)) event.preventDefault();
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  if (!drafts.get("")?.trim()) return;
  bar.close();
  sendFromBar();
}

async function sendFromBar() {
  const request = drafts.get("") ?? "";
  if (!request.trim()) return;
  await openConversation(null);
  const reply = ask("submitAlone", { request, called: true });
  setNewDraft("");
  if ((await reply) !== undefined) return;
  restoreDraft("", request);
  ask("comeForward");
}
