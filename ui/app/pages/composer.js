// The request box, with its mode, its model, Pause and Stop.

/** @type {HTMLTextAreaElement} */
const requestBox = h("textarea", {
  id: "request",
  rows: 1,
  // A spelling checker would fetch its dictionary.
  spellcheck: "false",
  input: () => setRequest(requestBox.value),
  keydown: (/** @type {KeyboardEvent} */ event) => {
    if (event.shiftKey || event.isComposing) return;
    const step = Number(event.key === "ArrowUp") - Number(event.key === "ArrowDown");
    if (step && recall(step)) event.preventDefault();
    if (event.key !== "Enter") return;
    event.preventDefault();
    // With that key it is the shortcut that allows an action.
    if (!(event.ctrlKey || event.metaKey) || !isBusy()) submitRequest();
  },
});
const composerTools = h("div", { class: "tools" });
const composer = h("div", { class: "composer" }, attachmentList, requestBox, composerTools);

/** The mode that the person set, or "" to leave it to Ploy. */
let chosenMode = "";
/** The mode that the request would get by itself. @type {{mode: string, why: string} | undefined} */
let routed;
/** The app that the person called Ploy from, until they send a request. @type {string | null | undefined} */
let aboutApp;

function isBusy() {
  return turns().some((turn) => turn.live);
}

function placeholder() {
  const kind = turns().find((turn) => turn.card)?.card?.kind;
  if (kind === "question") return t("Type your answer…", "Escreve a tua resposta…");
  if (kind === "choice") return t("Type the name of one of them…", "Escreve o nome de uma delas…");
  const last = turns().findLast((turn) => turn.follows !== "steering");
  if (last?.steerable && !chosenMode && !view.attached.length)
    return t("Add something, or correct Ploy…", "Acrescenta algo, ou corrige o Ploy…");
  if (isBusy()) return t("Write what Ploy should do next…", "Escreve o que o Ploy deve fazer a seguir…");
  if (view.thread.key) return t("Reply to Ploy…", "Responde ao Ploy…");
  return invitation(aboutApp);
}

/** @param {string | null | undefined} app The one that the person called Ploy from. */
function invitation(app) {
  if (app) return t(`Ask about ${app}, or anything else…`, `Pede algo sobre ${app}, ou outra coisa…`);
  return t("Ask Ploy to do something…", "Pede algo ao Ploy…");
}

function drawComposer() {
  if (followDraft()) return;
  if (view.thread.key) aboutApp = null;
  drawAttachments();
  requestBox.placeholder = placeholder();
  requestBox.ariaLabel = t("Request", "Pedido");
  const isEmpty = !requestBox.value.trim();
  const { model, model_name: servedName, folder } = view.setup.settings;
  const running = turns().find((turn) => turn.live && turn.state !== "queued" && turn.mode !== "chat");
  const shown = [isBusy(), running?.paused, isEmpty, chosenMode, routed, model, servedName, folder, view.setup.otherModel];
  paint(composerTools, shown, () => [
    buildAttachButton(),
    h(
      "label",
      { class: "pill", title: chosenMode ? null : routed?.why },
      icon(MODE_ICONS[chosenMode.toLowerCase() || routed?.mode || ""] ?? "pointer"),
      buildModeChooser(),
    ),
    h("label", { class: "pill" }, icon("chip"), buildModelChooser("model")),
    buildFolderButton(),
    running && buildPauseButton(!!running.paused),
    isBusy() &&
      iconButton("stop", withKeys(t("Stop", "Parar"), "."), () => ask("stop"), { id: "stop", class: "go" }),
    !(isBusy() && isEmpty) &&
      iconButton("send", t("Send", "Enviar"), submitRequest, { id: "send", class: "go", disabled: isEmpty }),
  ]);
}

/** @param {boolean} isPaused */
function buildPauseButton(isPaused) {
  const label = isPaused ? t("Resume", "Retomar") : t("Pause", "Pausar");
  const press = () => ask("pause", { paused: !isPaused });
  return iconButton(isPaused ? "resume" : "pause", label, press, { id: "pause", class: "go" });
}

function buildModeChooser() {
  const automatic = routed ? `${modeName(routed.mode)} (auto)` : t("Automatic mode", "Modo automático");
  const modes = Object.entries(MODES).map(
    ([mode, value]) => /** @type {[string, string]} */ ([value, modeName(mode)]),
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
  keepDraft(lastingKey(draftKey), request);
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
  routed = await ask("route", { request, called: !!aboutApp });
  isRouting = false;
  if (requestBox.value === request) drawComposer();
  else setRequest(requestBox.value);
}

async function submitRequest() {
  // Files that were given before Enter go with the request.
  while (attaching) await attaching;
  const [request, key] = [requestBox.value, lastingKey(draftKey)];
  if (!request.trim()) return;
  clearToasts();
  followsEnd = true;
  requestBox.focus();
  const asking = turns().find((turn) => takesWords(turn.card));
  if (asking) return answerInWords(asking, request);
  // The app has the request before its draft is emptied, so that at no moment is it nowhere.
  const reply = ask("submit", { request, mode: chosenMode || null, called: !!aboutApp });
  chosenMode = "";
  setRequest("");
  if ((await reply) === undefined) restoreDraft(key, request);
}

/**
 * @param {Turn} turn
 * @param {string} words
 */
async function answerInWords({ id, card }, words) {
  const [answer, key] = [card && answerOf(card, words), lastingKey(draftKey)];
  if (!card || !answer)
    return toast(
      t(
        "That names none of the choices, or several. Type one name, or choose No.",
        "Isso não indica nenhuma das opções, ou indica várias. Escreve um só nome, ou escolhe Não.",
      ),
    );
  setRequest("");
  if ((await ask("answer", { task: id, card: card.card, answer })) === undefined) restoreDraft(key, words);
}

/**
 * Puts a request in the box to be changed, after whatever is there.
 * @param {string} request
 */
function editRequest(request) {
  setRequest([requestBox.value, request].filter(Boolean).join("\n"));
  requestBox.focus();
}
