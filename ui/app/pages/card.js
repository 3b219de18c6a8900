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
  if (card.kind === "question") controls.append(buildReplyField(send));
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
    h("h2", { id: `title-${task}` }, card.title),
    buildFacts(card),
    card.text &&
      h("pre", { class: "whole-text", tabindex: 0 }, ...(card.tool?.endsWith("_file") ? diffLines(card.text) : [card.text])),
    h("p", { class: "reason" }, card.reason),
    controls,
  );
  guard(() => {
    controls.disabled = false;
    if (document.activeElement === element) element.querySelector("input")?.focus();
  });
  return element;
}

/** Allows the open card's action once, unless it is sensitive or the card is still new. */
function allowOrdinaryAction() {
  const allow = document.querySelector(".card.approval:not(.sensitive) [data-option=allow]");
  if (allow instanceof HTMLElement && !document.querySelector("dialog[open]")) allow.click();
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
    if (reason) choice.append(h("small", {}, reason));
    return choice;
  });
  // Saying no comes first and the usual answer last, but a choice's alternatives lead.
  const rank = (/** @type {HTMLElement} */ it) =>
    Number(it.matches(kind === "choice" ? "[data-option=deny]" : ".primary"));
  return h("div", { class: "buttons" }, ...buttons.sort((one, other) => rank(one) - rank(other)));
}

/** @param {(answer: object) => void} send */
function buildReplyField(send) {
  const label = t("Your answer", "A tua resposta");
  const field = h("input", { class: "field", placeholder: label, "aria-label": label, maxlength: 100_000 });
  const reply = () => field.value.trim() && send({ Words: field.value });
  field.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && !event.isComposing && (event.preventDefault(), reply()),
  );
  return h(
    "div",
    { class: "reply" },
    field,
    button(t("Answer", "Responder"), reply, { class: "button primary" }),
  );
}
