// What a request brings with it: its attachments, and the working folder.

const attachmentList = h("ul", { class: "attachments" });
/** While files are on their way to the app, which keeps them. @type {Promise<void> | null} */
let attaching = null;

/** @param {Iterable<File>} given */
function attach(given) {
  const files = [...given];
  const all = Promise.resolve(attaching)
    .then(() => handOver(files))
    .finally(() => attaching === all && (attaching = null));
  attaching = all;
  requestBox.focus();
}

/** @param {File[]} files */
async function handOver(files) {
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if ((await ask("roomFor", { count: files.length, bytes })) === undefined) return;
  for (const file of files) {
    const [{ name }, base64] = [file, await encoded(file)];
    const advice = t("Attach files, not folders.", "Anexa ficheiros, e não pastas.");
    if (base64 === null) toast(t(`${name} could not be read. ${advice}`, `Não foi possível ler ${name}. ${advice}`));
    else await ask("attach", { name, base64 });
  }
  setRequest(requestBox.value);
}

/**
 * @param {File} file
 * @returns {Promise<string | null>} `null` if it can't be read, as a dropped folder can't.
 */
function encoded(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => resolve(null);
    reader.readAsDataURL(file);
  });
}

function drawAttachments() {
  const chip = (/** @type {string} */ name, /** @type {number} */ place) => {
    const remove = async () => {
      requestBox.focus();
      await ask("detach", { place });
      setRequest(requestBox.value);
    };
    const label = t(`Remove ${name}`, `Remover ${name}`);
    return h("li", {}, icon("file"), h("span", {}, name), iconButton("close", label, remove));
  };
  attachmentList.ariaLabel = t("Attachments", "Anexos");
  paint(attachmentList, view.attached, () => view.attached.map(chip));
}

function buildAttachButton() {
  const pick = () => {
    /** @type {HTMLInputElement} */
    const picker = h("input", { type: "file", multiple: true, change: () => attach(picker.files ?? []) });
    picker.click();
  };
  return iconButton("paperclip", t("Attach files", "Anexar ficheiros"), pick, { id: "attach" });
}

addEventListener("drop", (event) => event.dataTransfer?.files.length && attach(event.dataTransfer.files));
addEventListener("paste", (event) => {
  const data = event.clipboardData;
  // Cells and paragraphs are copied with a picture of themselves.
  if (!data?.files.length || (data.types.includes("text/plain") && data.types.includes("text/html"))) return;
  event.preventDefault();
  attach(data.files);
});

function buildFolderButton() {
  const folder = String(view.setup.settings.folder ?? "");
  const title = `${t("Working folder", "Pasta de trabalho")}: ${folder || t("Ploy, in Documents", "Ploy, nos Documentos")}`;
  const name = folder ? folder.split("/").pop() || "/" : "Ploy";
  const attributes = {
    type: "button",
    id: "folder",
    class: "pill",
    title,
    "aria-label": title,
    click: () => chooseFolder(folder),
  };
  return h("button", attributes, icon("folder"), h("span", {}, name));
}

/**
 * A page gets no path from the system's own dialog, so this one lists the folders itself.
 * @param {string} start
 */
async function chooseFolder(start) {
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", {
    class: "alert folders",
    "aria-labelledby": "folders-title",
    close: () => dialog.remove(),
  });
  /** @param {string} value */
  const choose = (value) => {
    dialog.close();
    changeSetting("folder", value);
  };
  /** @param {string} wanted */
  const show = async (wanted) => {
    /** @type {Folders | undefined} */
    const here = await ask("folders", { path: wanted });
    if (!here) return;
    const entry = (/** @type {IconName} */ symbol, /** @type {string} */ name, /** @type {string} */ path) =>
      h(
        "li",
        {},
        h("button", { type: "button", click: () => show(path) }, icon(symbol), h("span", {}, name)),
      );
    dialog.replaceChildren(
      h("h2", { id: "folders-title" }, t("Working folder", "Pasta de trabalho")),
      h("p", { class: "subject" }, here.path),
      h(
        "ul",
        {},
        here.above !== null && entry("send", t("The folder above", "A pasta acima"), here.above),
        ...here.folders.map(([name, path]) => entry("folder", name, path)),
      ),
      h(
        "div",
        { class: "buttons" },
        button(t("Cancel", "Cancelar"), () => dialog.close()),
        button(t("Use the default", "Usar a predefinida"), () => choose("")),
        button(t("Work here", "Trabalhar aqui"), () => choose(here.path), { class: "button primary" }),
      ),
    );
    if (!dialog.isConnected) document.body.appendChild(dialog).showModal();
    dialog.querySelector("button")?.focus();
  };
  await show(start);
}

/**
 * Lines that went and came, each in its colour.
 * @param {string} text
 */
function diffLines(text) {
  /** @type {Record<string, string>} */
  const kinds = { "+ ": "added", "- ": "removed", "@@": "place" };
  return text.split("\n").map((line, index) => {
    const shown = line.replace(/^@@ (?=\d+$)/, t("Line ", "Linha "));
    return h("span", { class: kinds[line.slice(0, 2)] }, index ? `\n${shown}` : shown);
  });
}
