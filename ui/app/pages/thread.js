// The open conversation, and the bar above it.

const titleBar = h("div", { class: "bar" });
const turnList = h("div", { class: "turns" });
const scroller = h("div", { class: "scroller", tabindex: 0, role: "region" }, welcome, turnList);
const elsewhere = h("div", { class: "elsewhere" });
/** Screen readers hear of progress from here, and not of every word that streams in. */
const announcer = h("div", { class: "unseen", role: "status" });
/** @type {Map<string, Element>} */
const turnElements = new Map();
/** @type {string | null} */
let drawnKey = null;
/** @type {Element | null} */
let drawnCard = null;

/** The conversation stays at its end as it grows or the window changes, until the person scrolls up. */
let followsEnd = true;
let lastScrollTop = 0;

scroller.addEventListener("scroll", () => {
  const { scrollHeight, scrollTop, clientHeight } = scroller;
  followsEnd = scrollHeight - scrollTop - clientHeight < 4 || (followsEnd && scrollTop >= lastScrollTop);
  lastScrollTop = scrollTop;
});
new ResizeObserver(keepToEnd).observe(scroller);

function keepToEnd() {
  if (!followsEnd || drawnKey === null) return;
  scroller.scrollTop = scroller.scrollHeight;
  // Requests that wait below a card must not push it out of sight.
  if (turns().at(-1)?.follows) drawnCard?.scrollIntoView({ block: "nearest" });
  lastScrollTop = scroller.scrollTop;
}

function drawThread() {
  const { key, turns: ids } = view.thread;
  followsEnd ||= key !== drawnKey;
  drawnKey = key;
  drawTitleBar();
  scroller.ariaLabel = t("Conversation", "Conversa");
  welcome.hidden = key !== null;
  if (key === null) drawWelcome();

  for (const [id, element] of turnElements) {
    if (ids.includes(id)) continue;
    element.remove();
    turnElements.delete(id);
  }
  turns().forEach((turn, index) => {
    const element = turnElements.get(turn.id) ?? emptyTurn();
    turnElements.set(turn.id, element);
    if (turnList.children[index] !== element)
      turnList.insertBefore(element, turnList.children[index] ?? null);
    drawTurn(element, turn);
  });

  const card = turnList.querySelector("section.card");
  const isNewCard = card instanceof HTMLElement && card !== drawnCard;
  drawnCard = card;
  if (isNewCard) narrowSide();
  if (isNewCard && card.matches(".question")) requestBox.focus();
  else if (isNewCard && !requestBox.value) card.focus({ preventScroll: true });
  followsEnd ||= isNewCard;
  keepToEnd();

  const waiting = view.rows.find((row) => row.state === "waiting" && row.key !== key);
  paint(elsewhere, waiting?.key, () => [
    waiting && h("p", {}, t("Another conversation is waiting for you.", "Outra conversa está à tua espera.")),
    waiting && button(t("Show", "Mostrar"), () => openConversation(waiting.key)),
  ]);
  const last = turns().findLast((turn) => !turn.follows);
  const news =
    last &&
    (last.card?.title ?? (last.state === "running" ? actionsOf(last).at(-1)?.title : stateName(last.state)));
  paint(announcer, news, () => [news]);
}

function drawTitleBar() {
  const row = view.rows.find((row) => row.key === view.thread.key);
  const title = row ? titleOf(row) : t("New conversation", "Nova conversa");
  const live = turns().find((turn) => turn.live);
  const waitsForYou = t("Waiting for your answer", "À espera da tua resposta");
  const status = live?.card
    ? live.card.kind === "permission"
      ? live.card.title
      : waitsForYou
    : row?.state && stateName(row.state);
  const toggleSidebar = () => {
    // Where there is room for only one of them, the side panel hides the sidebar.
    if (side.tab && !rowList.checkVisibility() && !document.body.classList.contains("no-sidebar"))
      showSide(null);
    else document.body.classList.toggle("no-sidebar");
  };
  const canExport = turns().some((turn) => turn.driver && !turn.live);
  paint(titleBar, [title, status, !side.tab, canExport], () => [
    iconButton("left", t("Show or hide the sidebar", "Mostrar ou ocultar a barra lateral"), toggleSidebar),
    h("div", { class: "heading" }, h("h1", {}, title), status && h("p", {}, status)),
    canExport &&
      iconButton(
        "export",
        t("Save as a page to read", "Guardar como página para ler"),
        () => save("exportPage"),
        {
          id: "export-page",
        },
      ),
    iconButton("right", withKeys(t("Side panel", "Painel lateral"), "I", true), toggleSide, {
      id: "toggle-side",
      "aria-expanded": String(!!side.tab),
    }),
  ]);
}

/**
 * Exports, and says where to.
 * @param {string} name The ask's.
 * @param {object} [details]
 */
async function save(name, details) {
  const path = await ask(name, details);
  const show = button(t("Show in folder", "Mostrar na pasta"), () => ask("showExports"));
  const file = path && quoted(path.split("/").pop());
  if (file) toast(t(`Saved as ${file}`, `Guardado como ${file}`), show);
}
