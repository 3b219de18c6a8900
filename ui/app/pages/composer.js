// The request box, with its mode, its model and Stop.

/** @type {HTMLTextAreaElement} */
const requestBox = h("textarea", {
  id: "request",
  rows: 1,
  // A spelling checker would fetch its dictionary.
  spellcheck: "false",
  input: () => setRequest(requestBox.value),
  keydown: (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submitRequest();
  },
});
const composerTools = h("div", { class: "tools" });
const composer = h("div", { class: "composer" }, attachmentList, requestBox, composerTools);

/** What was typed in each conversation and not yet sent. @type {Map<string | null, string>} */
const drafts = new Map();
/** @type {string | null} */
let draftKey = null;
/** The mode that the person set, or "" to leave it to Ploy. */
let chosenMode = "";
/** The mode that the request would get by itself. @type {{mode: string, why: string} | undefined} */
let routed;
/** Those of the last request, until it is known to have started. @type {File[]} */
let sentAttachments = [];

function isBusy() {
  return turns().some((turn) => turn.live);
}

function drawComposer() {
  if (draftKey !== view.thread.key) {
    // A new conversation gets its lasting key only once its task has begun.
    const isRenamed = draftKey !== null && !view.rows.some((row) => row.key === draftKey);
    drafts.set(draftKey, requestBox.value);
    draftKey = view.thread.key;
    if (!isRenamed) return setRequest(drafts.get(draftKey) ?? "");
  }
  requestBox.placeholder = view.thread.key
    ? t("Reply to Ploy…", "Responde ao Ploy…")
    : t("Ask Ploy to do something…", "Pede algo ao Ploy…");
  requestBox.ariaLabel = t("Request", "Pedido");
  const isEmpty = !requestBox.value.trim();
  const model = String(view.setup.settings.model);
  paint(composerTools, [isBusy(), isEmpty, chosenMode, routed, model, view.setup.settings.folder], () => [
    h(
      "label",
      { class: "pill", title: chosenMode ? null : routed?.why },
      icon(MODE_ICONS[chosenMode.toLowerCase() || routed?.mode || ""] ?? "pointer"),
      buildModeChooser(),
    ),
    h("label", { class: "pill" }, icon("chip"), buildModelChooser("model")),
    buildFolderButton(),
    isBusy()
      ? iconButton("stop", withKeys(t("Stop", "Parar"), "."), () => ask("stop"), { id: "stop", class: "go" })
      : iconButton("send", t("Send", "Enviar"), submitRequest, {
          id: "send",
          class: "go",
          disabled: isEmpty,
        }),
  ]);
}

function buildModeChooser() {
  const automatic = routed ? `${modeName(routed.mode)} (auto)` : t("Automatic mode", "Modo automático");
  const modes = ["Computer", "Search", "Both", "Code", "Chat"].map(
    (mode) => /** @type {[string, string]} */ ([mode, modeName(mode.toLowerCase())]),
  );
  return select(
    { id: "mode", "aria-label": t("Mode", "Modo") },
    [["", automatic], ...modes],
    chosenMode,
    (mode) => {
      chosenMode = mode;
      drawComposer();
    },
  );
}

let isRouting = false;

/** @param {string} request */
function setRequest(request) {
  if (requestBox.value !== request) requestBox.value = request;
  // Not every engine can size a field to its text.
  requestBox.style.height = "auto";
  requestBox.style.height = `${requestBox.scrollHeight}px`;
  if (!request.trim()) routed = undefined;
  else if (!isRouting) previewMode();
  drawComposer();
}

async function previewMode() {
  const request = requestBox.value;
  isRouting = true;
  routed = await ask("route", { request, attached: attachments.length > 0 });
  isRouting = false;
  if (requestBox.value === request) drawComposer();
  else setRequest(requestBox.value);
}

async function submitRequest() {
  const request = requestBox.value;
  if (isBusy() || !request.trim()) return;
  const mode = chosenMode || null;
  chosenMode = "";
  [sentAttachments, attachments] = [attachments, []];
  requestBox.value = "";
  drawAttachments();
  requestBox.focus();
  followsEnd = true;
  const files = await encoded(sentAttachments);
  if (!files || (await ask("submit", { request, mode, files })) === undefined) restoreRequest(request);
}

/**
 * Gives back a request whose task never started.
 * @param {string} request
 */
function restoreRequest(request) {
  if (request) attach(sentAttachments.splice(0));
  // By then the view has left the conversation that never was.
  ask("refresh").then(() => setRequest([request, requestBox.value].filter(Boolean).join("\n")));
}
