// What stands under an answer: how the task ended, what it changed, its notes, and what can be done next.

/** @param {Turn} turn */
function isLast(turn) {
  return view.thread.turns.at(-1) === turn.id;
}

/** @param {Turn} turn */
function buildResult(turn) {
  const { state, notes, damage, live } = turn;
  if (state === "running" || state === "waiting") return [];
  if (turn.follows === "steering") {
    const soon = t("Ploy reads this before its next step.", "O Ploy lê isto antes do próximo passo.");
    return [h("p", { class: "aside steering" }, icon("clock"), soon)];
  }
  const lines = notes.filter((note) => note.kind !== "doubt");
  if (damage) lines.push({ kind: "doubt", text: damage });
  const unverified = t(
    "Only you can tell whether this is what you wanted.",
    "Só tu podes dizer se era isto que querias.",
  );
  return [
    buildChanges(turn.changes ?? []),
    buildNotes(lines),
    h(
      "div",
      { class: "verdict" },
      state !== "answered" &&
        h("span", { class: `badge ${state}`, title: state === "unverified" && unverified }, stateName(state)),
      ...(state === "queued" ? buildQueued(turn) : live ? [] : buildNextSteps(turn)),
    ),
  ];
}

/** @param {Turn} turn */
function buildQueued({ id, follows }) {
  if (!follows)
    return [
      t(
        "Another task is running. This one starts when it ends.",
        "Há outra tarefa em curso. Esta começa quando ela terminar.",
      ),
    ];
  const takeBack = () => ask("takeBack", { tag: id }).then(() => requestBox.focus());
  return [
    follows === "led"
      ? t(
          "This model can’t change course midway, so this starts afterwards.",
          "Este modelo não muda de rumo a meio, por isso este pedido começa depois.",
        )
      : t("It starts when the one above has finished.", "Começa quando o pedido de cima terminar."),
    button(t("Take back", "Retirar"), takeBack, { class: "quiet take-back" }),
  ];
}

/** @param {Turn} turn */
function buildNextSteps(turn) {
  const { id, state, request, driver, imported, resumable, undoable, answer } = turn;
  const isOwn = driver === "model" && !imported;
  const isCutShort = isOwn && isLast(turn) && (state === "stopped" || state === "failed");
  const hasActed = actionsOf(turn).length > 0;
  /** @type {(name: string, details: object) => () => unknown} */
  const starting = (name, details) => () => {
    clearToasts();
    followsEnd = true;
    requestBox.focus();
    ask(name, details);
  };
  const [retry, again] = [starting("retry", { task: id }), t("Try again", "Tentar de novo")];
  const goOn = starting("submitAlone", {
    request: t("Go on from where you stopped.", "Continua de onde paraste."),
    mode: MODES[turn.mode ?? ""],
  });
  const answerElement = () => turnElements.get(id)?.querySelector(".answer .prose");
  return [
    resumable &&
      button(t("Resume", "Retomar"), starting("resume", { task: id }), { class: "button primary resume" }),
    isCutShort && hasActed && button(t("Continue", "Continuar"), goOn, { class: "button continue" }),
    isCutShort && !hasActed && button(again, retry, { class: "button retry" }),
    undoable &&
      button(t("Undo", "Anular"), starting("undo", { task: id }), {
        class: "button undo",
        title: t("Put back what this task changed", "Repor o que esta tarefa alterou"),
      }),
    h(
      "span",
      { class: "turn-tools" },
      answer.length > 0 && copyButton(t("Copy the answer", "Copiar a resposta"), answerElement),
      isOwn && (hasActed || !isCutShort) && iconButton("retry", again, retry, { class: "tool retry" }),
      isOwn &&
        iconButton("pencil", t("Edit the request", "Editar o pedido"), () => editRequest(request), {
          class: "tool edit",
        }),
    ),
  ];
}

/** @param {NonNullable<Turn["changes"]>} changes */
function buildChanges(changes) {
  const cell = (/** @type {string} */ kind, /** @type {string} */ words) =>
    h("td", { class: words ? kind : "blank" }, words || t("empty", "vazio"));
  const headings = [t("What changed", "O que mudou"), t("Before", "Antes"), t("After", "Depois")];
  return (
    changes.length > 0 &&
    h(
      "table",
      { class: "changes" },
      h("tr", {}, ...headings.map((heading) => h("th", { scope: "col" }, heading))),
      ...changes.map(({ what, before, after }) =>
        h("tr", {}, h("th", { scope: "row" }, readable(what)), cell("before", before), cell("after", after)),
      ),
    )
  );
}

/** @param {Note[]} notes */
function buildNotes(notes) {
  /** @type {Record<Note["kind"], IconName>} */
  const symbols = { plain: "info", source: "globe", confirmed: "check", doubt: "warning" };
  const line = (/** @type {Note} */ note) =>
    h(
      "li",
      { class: note.kind },
      icon(symbols[note.kind]),
      note.url ? buildSource(note.url, note) : h("span", {}, ...linked(readable(note.text))),
    );
  return notes.length > 0 && h("ul", { class: "notes" }, ...notes.map(line));
}

/**
 * @param {string} url
 * @param {Note} note
 */
function buildSource(url, { text, sentences = [] }) {
  const evidence = (/** @type {[string, string[]]} */ [sentence, figures]) =>
    h(
      "li",
      { class: "confirmed" },
      icon("check"),
      h("span", {}, h("strong", {}, figures.join(", ")), ` ${quoted(sentence)}`),
    );
  return h(
    "div",
    {},
    link(url, text || url),
    // A page chooses its own title, so its site is named too.
    text && ` · ${url.split("/")[2] ?? url}`,
    sentences.length > 0 && h("ul", {}, ...sentences.map(evidence)),
  );
}
