// Copying, and the menu of a right click.

const COPIED_SHOWS_MS = 1500;

/**
 * Copies an element as selecting it would, so that a table or a heading pastes as one.
 * @param {string} label
 * @param {() => Element | null | undefined} source
 */
function copyButton(label, source) {
  const copy = () => {
    const element = source();
    if (!element) return;
    getSelection()?.selectAllChildren(element);
    const hasCopied = document.execCommand("copy");
    getSelection()?.removeAllRanges();
    if (!hasCopied) return;
    control.replaceChildren(icon("check"));
    announcer.textContent = t("Copied", "Copiado");
    setTimeout(() => control.replaceChildren(icon("copy")), COPIED_SHOWS_MS);
  };
  const control = iconButton("copy", label, copy, { class: "tool copy" });
  return control;
}

/** @param {HTMLElement} prose */
function withCopyButtons(prose) {
  for (const code of prose.querySelectorAll("pre")) {
    const frame = h("div", { class: "code" });
    code.replaceWith(frame);
    frame.append(
      code,
      copyButton(t("Copy the code", "Copiar o código"), () => code),
    );
  }
  return prose;
}

/** @param {string} text */
function copyText(text) {
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", fill);
  document.execCommand("copy");
  removeEventListener("copy", fill);
}

async function pasteText() {
  const text = await navigator.clipboard.readText().catch(() => null);
  if (text === null) toast(t(`Press ${shortcut("V")} to paste.`, `Carrega em ${shortcut("V")} para colar.`));
  else document.execCommand("insertText", false, text);
}

/**
 * @param {Element} target
 * @returns {[string, () => unknown][]}
 */
function menuItems(target) {
  const field = target.closest("textarea, input:not([type=checkbox], [type=radio], [type=range])");
  const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  const hasSelection = isField ? field.selectionStart !== field.selectionEnd : !!getSelection()?.toString();
  const address = target.closest("a")?.title;
  const command = (/** @type {string} */ name) => () => document.execCommand(name);
  /** @type {[unknown, string, () => unknown][]} */
  const items = [
    [isField && hasSelection, t("Cut", "Cortar"), command("cut")],
    [hasSelection, t("Copy", "Copiar"), command("copy")],
    [address, t("Copy the link", "Copiar a ligação"), () => copyText(address ?? "")],
    [isField, t("Paste", "Colar"), pasteText],
    [isField, t("Select all", "Selecionar tudo"), command("selectAll")],
  ];
  return items.filter(([applies]) => applies).map(([, label, act]) => [label, act]);
}

/** The focus stays where it is, with its selection, so the keys are heard on their way down. @type {HTMLElement | null} */
let openMenu = null;

function closeMenu() {
  openMenu?.remove();
  openMenu = null;
}

addEventListener("contextmenu", (event) => {
  if (!(event.target instanceof Element)) return;
  const items = menuItems(event.target);
  // A Mac's own menu for text is the one that people expect. Chromium's is a browser's.
  if (IS_MAC && items.length && !event.target.closest("a")) return;
  event.preventDefault();
  closeMenu();
  if (!items.length) return;
  const entry = (/** @type {(typeof items)[0]} */ [label, act]) =>
    button(label, () => (closeMenu(), act()), { class: null, role: "menuitem", tabindex: -1 });
  const mousedown = (/** @type {Event} */ press) => press.preventDefault();
  const menu = h("div", { class: "menu", role: "menu", popover: "manual", mousedown }, ...items.map(entry));
  openMenu = (event.target.closest("dialog") ?? mainPane).appendChild(menu);
  menu.showPopover();
  menu.style.left = `${Math.min(event.clientX, innerWidth - menu.offsetWidth - 4)}px`;
  menu.style.top = `${Math.min(event.clientY, innerHeight - menu.offsetHeight - 4)}px`;
});

/** @param {KeyboardEvent} event */
function moveInMenu(event) {
  if (!openMenu) return;
  const entries = [...openMenu.querySelectorAll("button")];
  const place = entries.findIndex((entry) => entry.matches(".current"));
  const next = { ArrowDown: (place + 1) % entries.length, ArrowUp: Math.max(place, 0) - 1 }[event.key];
  if (next !== undefined)
    entries.forEach((entry) => entry.classList.toggle("current", entry === entries.at(next)));
  else if (event.key === "Enter" && place >= 0) entries[place].click();
  else closeMenu();
  if (next === undefined && !["Enter", "Escape"].includes(event.key)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("keydown", moveInMenu, true);
addEventListener(
  "pointerdown",
  ({ target }) => (target instanceof Node && openMenu?.contains(target)) || closeMenu(),
);
addEventListener("blur", closeMenu);
