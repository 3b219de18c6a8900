// Puts the window together, and listens for its shortcuts.

const mainPane = h(
  "main",
  {},
  titleBar,
  scroller,
  h("div", { class: "dock" }, toasts, elsewhere, composer),
  announcer,
);
/** The conversations that were under way when the window was last drawn. @type {string[]} */
let underWay = [];

function draw() {
  const sidebar = document.querySelector("nav");
  if (!sidebar || document.documentElement.lang !== view.setup.lang) {
    document.documentElement.lang = view.setup.lang;
    if (sidebar) sidebar.replaceWith(buildSidebar());
    else {
      document.body.append(buildSidebar(), mainPane, sidePanel, settingsDialog);
      document.body.classList.toggle("mac", IS_MAC);
      requestBox.focus();
    }
  }
  drawSidebar();
  drawComposer();
  drawThread();
  drawSide();
  drawSettings();
  followNewTask();
}

/** A task from elsewhere takes over a window that is showing nothing. */
function followNewTask() {
  const keys = view.rows
    .filter((row) => row.updated === null && row.state !== "queued")
    .map((row) => row.key);
  const newcomer = keys.find((key) => !underWay.includes(key));
  underWay = keys;
  if (newcomer && view.thread.key === null && !requestBox.value) ask("open", { key: newcomer });
}

addEventListener("keydown", (event) => {
  if (!(IS_MAC ? event.metaKey : event.ctrlKey)) return;
  /** @type {Partial<Record<string, () => unknown>>} */
  const shortcuts = event.altKey
    ? { KeyI: () => showSide(side.tab === "browser" ? null : "browser") }
    : {
        ".": () => ask("stop"),
        ",": () => openSettings(),
        enter: allowOrdinaryAction,
        n: () => openConversation(null),
        f: () => document.getElementById("search")?.focus(),
      };
  const shortcut = shortcuts[event.altKey ? event.code : event.key.toLowerCase()];
  // Chromium would take the others for a browser's: a new tab, a file, printing, the history.
  if (shortcut || (!IS_MAC && !event.altKey && /^[dghjopstu]$/i.test(event.key))) event.preventDefault();
  shortcut?.();
});

// A dropped file or link would take the page's place.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());

addEventListener("contextmenu", (event) => {
  const isField = event.target instanceof Element && event.target.matches("input, textarea");
  if (!isField && !getSelection()?.toString()) event.preventDefault();
});

// A blinking caret is nearly all that an idle window costs, so it rests after a while, as GTK's does.
const CARET_BLINKS_MS = 10_000;
let caretTimer = 0;

function wakeCaret() {
  document.body.classList.remove("at-rest");
  clearTimeout(caretTimer);
  caretTimer = setTimeout(() => document.body.classList.add("at-rest"), CARET_BLINKS_MS);
}

for (const name of ["keydown", "pointerdown", "focus"]) addEventListener(name, wakeCaret, true);

// The journal, the settings and the system's permissions may have changed meanwhile.
addEventListener("focus", () => lastAsk && ask("refresh").then(checkSystemPermissions));

if (window.ployPost) ask("hello");
else addEventListener("ployPost", () => ask("hello"), { once: true });
