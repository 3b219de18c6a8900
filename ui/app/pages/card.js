// Cards: what Ploy asks the person.

/** A new card takes no answer for this long, nor while keys or clicks that were meant for something else keep coming. */
const CARD_GUARD_MS = 700;

/**
 * @param {string} task
 * @param {Card} card
 */
function buildCard(task, card) {
  const controls = h("fieldset", { class: "controls", disabled: true });
  /** @param {object} answer */
  const send = (answer) => {
    // A permission card stays until the permission is granted.
    controls.disabled = card.kind !== "permission";
    requestBox.focus();
    ask("answer", { task, card: card.card, answer });
  };
  controls.append(buildOptions(card, send));

  const [symbol, heading] = cardHeading(card);
  const element = h(
    "section",
    {
      class: `card ${card.kind}${card.sensitive ? " sensitive" : ""}`,
      tabindex: -1,
      "aria-labelledby": `kind-${task} title-${task}`,
    },
    h("p", { class: "kind", id: `kind-${task}` }, icon(symbol), heading),
    h("h2", { id: `title-${task}` }, card.kind === "question" ? card.title : requoted(card.title)),
    buildFacts(card),
    card.text &&
      h(
        "pre",
        { class: "whole-text", tabindex: 0 },
        ...(card.tool?.endsWith("_file") ? diffLines(card.text) : [card.text]),
      ),
    h("p", { class: "reason" }, requoted(card.reason), " ", hintOf(card)),
    controls,
  );
  guard(() => (controls.disabled = false));
  return element;
}

/** Allows the open card's action once, unless it is sensitive or the card is still new. */
function allowOrdinaryAction() {
  const allow = document.querySelector(".card.approval:not(.sensitive) [data-option=allow]");
  if (allow instanceof HTMLElement && !document.querySelector("dialog[open]")) allow.click();
}

/** Says no to the open card, or stops its task if the card has no such answer. */
function declineCard() {
  const controls = document.querySelector(".card fieldset:enabled");
  const no = controls?.querySelector("[data-option=deny]");
  if (no instanceof HTMLElement && !controls?.closest(".question")) no.click();
  else if (controls) ask("stop");
}

/** @param {Card} card */
function hintOf({ kind, sensitive, app }) {
  if (kind === "question") return t("You can answer in the box below.", "Podes responder na caixa em baixo.");
  const everyApp = t(
    "“For this task” and “Always” cover every app, not only this one.",
    "«Nesta tarefa» e «Sempre» valem para todas as aplicações, e não só para esta.",
  );
  return kind === "approval" && !sensitive && app ? everyApp : "";
}

/**
 * Whether the request box answers this card. Words that were already coming when it appeared don't.
 * @param {Card | null | undefined} card
 */
function takesWords(card) {
  return (
    ["question", "choice"].includes(card?.kind ?? "") && !!document.querySelector(".card fieldset:enabled")
  );
}

/**
 * A question takes any words. A choice takes those that name just one of its options.
 * @param {Card} card
 * @param {string} words
 */
function answerOf({ kind, options }, words) {
  if (kind === "question") return { Words: words.trim() };
  const wordsOf = (/** @type {string} */ text) =>
    text
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .split(/[^\p{L}\p{N}]+/u)
      .filter(Boolean);
  const typed = wordsOf(words);
  // The first word of an app's option is "Use".
  const nameOf = (/** @type {Card["options"][0]} */ { id, label }) =>
    wordsOf(label).slice(id === "deny" ? 0 : 1);
  const exact = options.filter((option) => nameOf(option).join() === typed.join());
  const partly = options.filter(
    (option) => typed.length && typed.every((word) => wordsOf(option.label).includes(word)),
  );
  const named = exact.length ? exact : partly;
  return named.length === 1 ? { Option: named[0].id } : undefined;
}

/** @param {() => void} release */
function guard(release) {
  const strays = ["keydown", "pointerdown"];
  let timer = 0;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const name of strays) removeEventListener(name, wait, true);
      release();
    }, CARD_GUARD_MS);
  };
  for (const name of strays) addEventListener(name, wait, true);
  wait();
}

/**
 * @param {Card} card
 * @returns {[IconName, string]}
 */
function cardHeading({ kind, sensitive }) {
  if (sensitive) return ["warning", t("Sensitive action", "Ação sensível")];
  if (kind === "approval") return ["shield", t("Approval", "Aprovação")];
  if (kind === "choice") return ["apps", t("Choice", "Escolha")];
  if (kind === "permission") return ["lock", t("Waiting", "À espera")];
  return ["question", t("The model asks", "O modelo pergunta")];
}

/** @param {Card} card */
function buildFacts({ app, recipients }) {
  const facts = [
    [t("App", "Aplicação"), app],
    [t("To", "Para"), recipients?.join(", ")],
  ].filter(([, value]) => value);
  return (
    facts.length > 0 &&
    h("dl", {}, ...facts.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]))
  );
}

/**
 * @param {Card} card
 * @param {(answer: object) => void} send
 */
function buildOptions({ kind, sensitive, options }, send) {
  const usual = kind === "question" || sensitive ? [] : ["allow", "open_settings"];
  const buttons = options.map(({ id, label, reason }) => {
    const approvesRisk = sensitive && id === "allow";
    const style = approvesRisk ? " caution" : usual.includes(id) ? " primary" : "";
    const keydown = (/** @type {KeyboardEvent} */ event) =>
      approvesRisk && event.key === "Enter" && event.preventDefault();
    const choice = button(label, () => send({ Option: id }), {
      class: `button${style}`,
      "data-option": id,
      keydown,
    });
    if (kind === "approval" && style === " primary") choice.title = withKeys(label, "Enter");
    if (id === "deny" && kind !== "question") choice.title = `${label} (Esc)`;
    if (reason) choice.append(h("small", {}, requoted(reason)));
    return choice;
  });
  // Saying no comes first and the usual answer last, but a choice's alternatives lead.
  const rank = (/** @type {HTMLElement} */ it) =>
    Number(it.matches(kind === "choice" ? "[data-option=deny]" : ".primary"));
  return h("div", { class: "buttons" }, ...buttons.sort((one, other) => rank(one) - rank(other)));
}
