// The window's shortcuts, and the list of them.

addEventListener("keydown", (event) => {
  if (!(IS_MAC ? event.metaKey : event.ctrlKey)) return takePlainKey(event);
  /** @type {Partial<Record<string, () => unknown>>} */
  const shortcuts = event.altKey
    ? { KeyI: () => showSide(side.tab === "browser" ? null : "browser") }
    : {
        ".": () => ask("stop"),
        ",": () => openSettings(),
        "/": () => openSettings("keys"),
        enter: allowOrdinaryAction,
        n: () => openConversation(null),
        f: focusSearch,
      };
  const act = shortcuts[event.altKey ? event.code : event.key.toLowerCase()];
  if (act || isBrowsersKey(event)) event.preventDefault();
  act?.();
});

/**
 * Chromium would take it for a browser's: a new tab, a file, printing, the history, its inspector.
 * @param {KeyboardEvent} event
 */
function isBrowsersKey({ key, ctrlKey, shiftKey, altKey }) {
  const letters = shiftKey ? /^[cdghijnopstu]$/i : /^[dghjnopstu]$/i;
  return !IS_MAC && (key === "F12" || (ctrlKey && !altKey && letters.test(key)));
}

/** @param {KeyboardEvent} event */
function takePlainKey(event) {
  if (isBrowsersKey(event)) event.preventDefault();
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  const isInField = event.target instanceof Element && event.target.matches("input, select");
  if (isInField) return;
  if (event.key === "Escape" && !event.repeat) return side.isEnlarged ? narrowSide() : declineCard();
  // Whatever has the focus, typing is for the request box. Space presses buttons.
  if (/^\S$/u.test(event.key) && !event.ctrlKey && !event.altKey && event.target !== requestBox)
    requestBox.focus();
}

// A click in a dialog takes the caret, and the focus that comes back when it closes doesn't bring one. The "close" event
// would come after a quick key.
new MutationObserver((changes) => {
  if (document.activeElement !== requestBox) return;
  if (!changes.some((change) => change.target instanceof HTMLDialogElement)) return;
  requestBox.blur();
  requestBox.focus();
}).observe(document, { subtree: true, attributeFilter: ["open"] });

function buildKeys() {
  const row = (/** @type {string[]} */ [keys, label]) =>
    h("div", { class: "setting" }, h("span", {}, label), h("kbd", {}, keys));
  const { hasShortcut, settings: saved } = view.setup;
  const [call, keys] = [
    t("Call Ploy from any app", "Chamar o Ploy de qualquer aplicação"),
    (IS_MAC ? "⌃⇧" : "Ctrl+Alt+") + t("Space", "Espaço"),
  ];
  const stopAnywhere = t(
    "Stop, from the app that Ploy is using",
    "Parar, a partir da aplicação que o Ploy está a usar",
  );
  const isDenied = saved.shortcut && !hasShortcut;
  const advice = t(
    "In your system's keyboard settings, give a key the command “ploy --ask”.",
    "Nas definições de teclado do sistema, dá a uma tecla o comando «ploy --ask».",
  );
  return [
    group(
      null,
      isDenied
        ? h("p", { class: "setting" }, h("span", {}, call, h("small", {}, advice)))
        : setting(
            call,
            t(`${keys}, while Ploy is open.`, `${keys}, enquanto o Ploy está aberto.`),
            switchFor("shortcut"),
          ),
    ),
    group(
      t("Requests", "Pedidos"),
      ...[
        ["Enter", t("Send, or answer a question", "Enviar, ou responder a uma pergunta")],
        ["Shift+Enter", t("Start a new line", "Mudar de linha")],
        ["↑", t("Bring back an earlier request", "Recuperar um pedido anterior")],
        [shortcut("Enter"), t("Allow an ordinary action", "Permitir uma ação comum")],
        ["Esc", t("Say no to what Ploy asks", "Dizer que não ao que o Ploy pede")],
        [shortcut("."), t("Stop", "Parar")],
        ...(view.setup.hearsKeys ? [["Esc Esc", stopAnywhere]] : []),
      ].map(row),
    ),
    group(
      t("The window", "A janela"),
      ...[
        [shortcut("N"), t("New conversation", "Nova conversa")],
        [shortcut("F"), t("Search the conversations", "Procurar nas conversas")],
        ["F2", t("Rename a conversation in the list", "Mudar o nome de uma conversa da lista")],
        ["Delete", t("Forget a conversation in the list", "Esquecer uma conversa da lista")],
        [shortcut("I", true), t("Show or hide Ploy's browser", "Mostrar ou ocultar o navegador do Ploy")],
        [shortcut(","), t("Settings", "Definições")],
        [shortcut("/"), t("This list", "Esta lista")],
      ].map(row),
    ),
  ];
}
