// One task of a conversation: the request, a line for each action, its card and its result.

/** A longer task shows only its last lines, until the person asks for all. */
const LINES_SHOWN = 8;
/** The tasks that show all their lines, and the lines that are expanded. @type {Set<string>} */
const expanded = new Set();

/** Each mode, and what the app calls it when it is chosen. @type {Record<string, string>} */
const MODES = { computer: "Computer", search: "Search", both: "Both", code: "Code", chat: "Chat" };
/** @type {Record<string, IconName>} */
const MODE_ICONS = { chat: "chat", computer: "computer", search: "globe", both: "apps", code: "code" };

/** @param {string} mode */
function modeName(mode) {
  if (mode === "computer") return t("Computer", "Computador");
  if (mode === "code") return t("Code", "Código");
  if (mode === "search") return t("Search", "Pesquisa");
  return mode === "both" ? t("Computer and search", "Computador e pesquisa") : t("Chat", "Conversa");
}

/** @param {Turn["state"]} state */
function stateName(state) {
  return {
    queued: t("Queued", "Em fila"),
    running: t("Working", "A trabalhar"),
    waiting: t("Waiting", "À espera"),
    interrupted: t("Interrupted", "Interrompida"),
    verified: t("Verified", "Verificado"),
    unverified: t("Unverified", "Por verificar"),
    answered: t("Answered", "Respondida"),
    failed: t("Failed", "Falhou"),
    stopped: t("Stopped", "Parada"),
  }[state];
}

function emptyTurn() {
  const names = ["head", "planned", "more", "lines", "doubts", "answer", "asking", "result"];
  return h(
    "article",
    { class: "turn" },
    ...names.map((name) => h(name === "lines" ? "ol" : "div", { class: name })),
  );
}

/**
 * @param {Element} element From `emptyTurn`.
 * @param {Turn} turn
 */
function drawTurn(element, turn) {
  const [head, planned, more, lines, doubts, answer, asking, result] = element.children;
  const { id, items, state, live } = turn;
  // What holds for a whole conversation is said once.
  const notice = turns().find((other) => other.notice === turn.notice)?.id === id ? turn.notice : null;
  paint(head, [turn.request, turn.mode, turn.model, notice], () => buildHead({ ...turn, notice }));
  paint(planned, turn.plan, () => [buildPlan(turn.plan ?? [])]);

  const hidden = expanded.has(id) || items.length <= LINES_SHOWN + 1 ? 0 : items.length - LINES_SHOWN;
  const showAll = () => {
    expanded.add(id);
    drawTurn(element, view[`turn ${id}`]);
    lines.querySelector("summary")?.focus();
  };
  paint(more, hidden, () => [
    hidden > 0 &&
      button(t(`Show ${hidden} earlier steps`, `Mostrar ${hidden} passos anteriores`), showAll, {
        class: "quiet",
        id: `more-${id}`,
      }),
  ]);
  const shown = items.slice(hidden);
  while (lines.children.length < shown.length) lines.append(h("li"));
  shown.forEach((item, index) => {
    const pending = "call" in item && !item.outcome && state;
    paint(lines.children[index], [item, pending], () => [
      buildItem(turn, item),
      "diff" in item && item.diff && h("pre", { class: "whole-text", tabindex: 0 }, ...diffLines(item.diff)),
    ]);
  });

  paint(doubts, turn.notes, () => [buildNotes(turn.notes.filter((note) => note.kind === "doubt"))]);
  paint(answer, turn.answer, () => [turn.answer.length > 0 && withCopyButtons(markdown(turn.answer))]);
  paint(asking, turn.card, () => [turn.card && buildCard(id, turn.card)]);
  const isIdle =
    state === "running" && !turn.answer.length && actionsOf(turn).every((action) => action.outcome);
  const buttons = [turn.resumable, turn.undoable, isLast(turn), turn.follows];
  paint(result, [state, live, isIdle, turn.paused, turn.working, turn.notes, buttons, turn.damage, turn.output], () => [
    turn.output && h("pre", { class: "whole-text output", tabindex: 0 }, turn.output),
    turn.paused &&
      h("p", { class: "aside", role: "status" }, t("Paused. The computer is yours.", "Em pausa. O computador é teu.")),
    turn.working
      ? progressBar(turn.working)
      : isIdle && !turn.paused && h("p", { class: "aside" }, spinner(), t("Thinking…", "A pensar…")),
    ...buildResult(turn),
  ]);
}

/** @param {Turn} turn */
function buildHead({ request, mode, why, model, whyModel, notice, driver, imported, attached = [] }) {
  const origin =
    driver === "agent"
      ? t("Another assistant", "Outro assistente")
      : driver === "rerun" && t("Run again", "Repetição");
  const facts = [mode && modeName(mode), origin || model, imported && t("Imported", "Importada")].filter(
    Boolean,
  );
  return [
    request && h("p", { class: "request" }, request),
    attached.length > 0 &&
      h(
        "ul",
        { class: "attachments" },
        ...attached.map((name) => h("li", {}, icon("file"), h("span", {}, name))),
      ),
    mode &&
      h(
        "p",
        { class: "meta", title: [why, whyModel].filter(Boolean).join("\n") },
        icon(MODE_ICONS[mode]),
        facts.join(" · "),
      ),
    notice && h("p", { class: "notice" }, notice),
  ];
}

/** @param {NonNullable<Turn["plan"]>} plan */
function buildPlan(plan) {
  const line = (/** @type {(typeof plan)[0]} */ { text, done }) => {
    const name = done ? t("Done", "Feito") : t("Not done yet", "Por fazer");
    const mark = { class: done ? "mark done" : "mark", role: "img", "aria-label": name };
    return h("li", {}, h("span", mark, icon(done ? "check" : "ring")), text);
  };
  return plan.length > 0 && h("ol", { class: "plan", "aria-label": t("Plan", "Plano") }, ...plan.map(line));
}

/**
 * @param {Turn} turn
 * @param {Item} item
 */
function buildItem(turn, item) {
  if ("words" in item) return markdown(item.words);
  if ("added" in item) return h("p", { class: "request added" }, item.added);
  if ("note" in item) return h("p", { class: "aside" }, icon("info"), item.note);
  const key = `${turn.id}-${item.call}`;
  const detail = h("div", { class: "detail" });
  const toggle = async () => {
    if (!line.open) return expanded.delete(key);
    expanded.add(key);
    /** @type {Moment | undefined} */
    const moment = await ask("moment", { task: turn.id, call: item.call, picture: false });
    const show = () => showInTimeline(turn.id, item.call);
    if (moment)
      detail.replaceChildren(
        buildDetail(moment, item),
        button(t("Show in the timeline", "Mostrar na cronologia"), show, { class: "quiet" }),
      );
  };
  const summary = h("summary", { id: `line-${key}` }, ...buildActionLine(item, turn.state), icon("chevron"));
  const line = h("details", { class: "action", open: expanded.has(key), toggle }, summary, detail);
  return line;
}

/**
 * @param {Action} action
 * @param {Turn["state"]} state Its task's.
 */
function buildActionLine({ title, outcome, summary }, state) {
  /** @type {Record<string, [IconName, string]>} */
  const marks = {
    done: ["check", t("Done", "Feito")],
    refused: ["close", t("Refused", "Recusado")],
    failed: ["warning", t("Failed", "Falhou")],
    unknown: ["question", t("Unknown", "Desconhecido")],
    stopped: ["stop", t("Stopped", "Parado")],
  };
  const [symbol, name] = marks[outcome ?? ""] ?? ["clock", stateName(state)];
  const mark = !outcome && state === "running" ? spinner() : icon(symbol);
  return [
    h("span", { class: `mark ${outcome ?? ""}`, role: "img", "aria-label": name, title: name }, mark),
    h(
      "span",
      { class: "what" },
      h("span", { class: "title" }, readable(title)),
      summary && h("span", { class: "change" }, readable(summary)),
    ),
  ];
}

/**
 * @param {Moment} moment
 * @param {Action} action Its line has the main change already.
 */
function buildDetail(moment, action) {
  const changes = moment.changes.filter((change) => change !== action.summary);
  const given = Object.entries(moment.arguments ?? {}).map(
    ([name, it]) => `${name}: ${typeof it === "string" ? it : JSON.stringify(it)}`,
  );
  const facts = [
    [t("The model asked for", "O modelo pediu"), given.join("\n")],
    // The marking around other apps' words is for the model.
    [
      t("The model was told", "Foi dito ao modelo, em inglês"),
      moment.told?.replace(/<\/?third_party>\n?/g, "").trim(),
    ],
  ].filter(([, value]) => value);
  return h(
    "div",
    { class: "facts" },
    changes.length > 0 && h("ul", {}, ...changes.map((change) => h("li", {}, readable(change)))),
    h(
      "details",
      { class: "technical" },
      h("summary", {}, t("Technical details", "Detalhes técnicos")),
      h("dl", {}, ...facts.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)])),
    ),
  );
}
