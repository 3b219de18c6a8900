// Puts the window together, and tells the app what becomes of it.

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
  if (newcomer && view.thread.key === null && !requestBox.value && !aboutApp) ask("open", { key: newcomer });
}

// A dropped file or link would take the page's place.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());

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

const tellFocus = () => tryAsking("focus", { focused: document.hasFocus() });
for (const name of ["focus", "blur"]) addEventListener(name, () => lastAsk && tellFocus());

// Each system's window is opened by the size that it is measured by here.
addEventListener("resize", () => {
  if (lastAsk) tryAsking("resized", { size: IS_MAC ? [innerWidth, innerHeight] : [outerWidth, outerHeight] });
});

async function greet() {
  takeSavedDrafts((await ask("hello")) ?? {});
  tellFocus();
}

if (window.ployPost) greet();
else addEventListener("ployPost", greet, { once: true });
