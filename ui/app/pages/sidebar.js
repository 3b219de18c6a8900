// The list of conversations.

const rowList = h("div", { class: "rows", keydown: moveAmongRows });
/** The key of the conversation whose name is being edited. @type {string | null} */
let renaming = null;

function buildSidebar() {
  const label = t("Search", "Procurar");
  const input = (/** @type {{target: HTMLInputElement}} */ event) =>
    ask("search", { words: event.target.value });
  return h(
    "nav",
    { class: "sidebar", "aria-label": t("Conversations", "Conversas") },
    h(
      "div",
      { class: "bar" },
      h("span", { class: "brand" }, h("span", { class: "logo" }, icon("pointer")), "Ploy"),
      iconButton(
        "compose",
        withKeys(t("New conversation", "Nova conversa"), "N"),
        () => openConversation(null),
        { id: "new" },
      ),
    ),
    h(
      "label",
      { class: "search" },
      icon("search"),
      h("input", {
        id: "search",
        type: "search",
        placeholder: label,
        "aria-label": label,
        input,
        keydown: leaveSearch,
      }),
    ),
    rowList,
    h(
      "button",
      { type: "button", id: "open-settings", class: "foot", click: () => openSettings() },
      icon("sliders"),
      t("Settings", "Definições"),
    ),
  );
}

function drawSidebar() {
  const rows = view.rows.filter((row) => row.matches);
  const days = Map.groupBy(rows, dayOf);
  paint(rowList, [[...days], rows.map(hasDraft), view.thread.key, renaming, view.rows.length], () => [
    ...[...days].flatMap(([day, rows]) => [h("h2", {}, day), h("ul", {}, ...rows.map(buildRow))]),
    !rows.length &&
      h(
        "p",
        { class: "none" },
        view.rows.length
          ? t("No results", "Sem resultados")
          : t("No conversations yet", "Ainda não há conversas"),
      ),
  ]);
}

/** @param {Row} row */
function hasDraft({ key }) {
  return key !== view.thread.key && !!drafts.get(key)?.trim();
}

/** @param {Row} row */
function dayOf({ updated }) {
  if (updated === null) return t("In progress", "Em curso");
  const days = Math.ceil((new Date().setHours(0, 0, 0, 0) - updated) / 86_400_000);
  if (days <= 0) return t("Today", "Hoje");
  if (days === 1) return t("Yesterday", "Ontem");
  return days <= 7 ? t("Previous 7 days", "Últimos 7 dias") : t("Earlier", "Mais antigas");
}

/** @param {Row} row */
function buildRow(row) {
  const { key, state } = row;
  if (key === renaming) return h("li", { class: "row" }, buildRenamer(row));
  const isOpen = key === view.thread.key;
  const isAtRest = row.updated !== null;
  /** @param {KeyboardEvent} event */
  const keydown = (event) => {
    if (isAtRest && event.key === "F2") startRenaming(key);
    if (isAtRest && event.key === "Delete") confirmForgetting(row);
  };
  const opener = {
    type: "button",
    id: `row-${key}`,
    class: "opener",
    "aria-current": isOpen && "true",
    keydown,
  };
  return h(
    "li",
    { class: isOpen ? "row open" : "row" },
    h(
      "button",
      { ...opener, click: () => (clearToasts(), ask("open", { key })) },
      h("span", { class: "title" }, titleOf(row)),
      state && h("span", { class: `state ${state}` }, stateName(state)),
      !state && hasDraft(row) && h("span", { class: "state" }, t("Draft", "Rascunho")),
    ),
    isAtRest &&
      h(
        "span",
        { class: "row-tools" },
        iconButton("pencil", t("Rename", "Mudar o nome"), () => startRenaming(key), {
          tabindex: isOpen ? 0 : -1,
        }),
        iconButton("trash", t("Forget", "Esquecer"), () => confirmForgetting(row), {
          tabindex: isOpen ? 0 : -1,
        }),
      ),
  );
}

/** @param {Row} row */
function titleOf(row) {
  return row.title || t("Untitled", "Sem título");
}

/** @param {string} key */
function startRenaming(key) {
  renaming = key;
  drawSidebar();
  rowList.querySelector("input")?.select();
}

/** @param {Row} row */
function buildRenamer({ key, title }) {
  /** @param {string} name */
  const finish = (name) => {
    if (renaming !== key) return;
    renaming = null;
    if (name !== title) ask("rename", { key, title: name });
    // The field may be going because the list is being redrawn.
    queueMicrotask(() => {
      drawSidebar();
      document.getElementById(`row-${key}`)?.focus();
    });
  };
  /** @type {HTMLInputElement} */
  const field = h("input", {
    id: "rename",
    value: title,
    maxlength: 120,
    "aria-label": t("Name", "Nome"),
    blur: () => finish(field.value),
    keydown: (event) =>
      ["Enter", "Escape"].includes(event.key) &&
      (event.preventDefault(), finish(event.key === "Enter" ? field.value : title)),
  });
  return field;
}

/** @param {Row} row */
function confirmForgetting(row) {
  const words = {
    title: t("Forget this conversation?", "Esquecer esta conversa?"),
    subject: titleOf(row),
    warning: t("It is removed from this computer for good.", "É removida deste computador para sempre."),
    verb: t("Forget", "Esquecer"),
  };
  confirmFirst(words, () => ask("forget", { key: row.key }));
}

function focusSearch() {
  document.body.classList.remove("no-sidebar");
  // Where there is room for only one of them, the side panel hides the sidebar.
  if (!rowList.checkVisibility()) showSide(null);
  document.getElementById("search")?.focus();
}

/** @param {KeyboardEvent} event */
function leaveSearch(event) {
  const first = rowList.querySelector("button.opener");
  if (!(first instanceof HTMLElement) || event.isComposing || !["ArrowDown", "Enter"].includes(event.key))
    return;
  event.preventDefault();
  if (event.key === "Enter") openConversation(first.id.replace("row-", ""));
  else first.focus();
}

/** @param {KeyboardEvent} event */
function moveAmongRows(event) {
  const openers = [...rowList.querySelectorAll("button.opener")];
  const step = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
  const place = openers.findIndex((opener) => opener === event.target);
  const next =
    place < 0 ? null : place + step < 0 ? document.getElementById("search") : openers[place + step];
  if (step && next instanceof HTMLElement) {
    event.preventDefault();
    next.focus();
  }
}

/** @param {string | null} key `null` is a new conversation. */
async function openConversation(key) {
  // Files go to the draft that they were given to.
  while (attaching) await attaching;
  clearToasts();
  await ask("open", { key });
  if (!turns().some((turn) => turn.card)) requestBox.focus();
}
