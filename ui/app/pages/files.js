// What a request brings with it: its attachments, and the working folder.

const MAX_ATTACHMENTS = 20;
const MAX_ATTACHED_BYTES = 25_000_000;

/** @type {File[]} */
let attachments = [];
const attachmentList = h("ul", { class: "attachments" });

/** @param {Iterable<File>} files */
function attach(files) {
  const all = [...attachments, ...files];
  if (all.length > MAX_ATTACHMENTS || all.reduce((sum, file) => sum + file.size, 0) > MAX_ATTACHED_BYTES)
    return toast(
      t(
        "A request takes up to 20 files and 25 MB. For more, choose their folder as the working folder.",
        "Um pedido aceita até 20 ficheiros e 25 MB. Para mais, escolhe a pasta deles como pasta de trabalho.",
      ),
    );
  attachments = all;
  drawAttachments();
  requestBox.focus();
}

function drawAttachments() {
  const chip = (/** @type {File} */ file) => {
    const remove = () => {
      attachments = attachments.filter((other) => other !== file);
      attach([]);
    };
    const label = t(`Remove ${file.name}`, `Remover ${file.name}`);
    return h("li", {}, icon("file"), h("span", {}, file.name), iconButton("close", label, remove));
  };
  attachmentList.ariaLabel = t("Attachments", "Anexos");
  attachmentList.replaceChildren(...attachments.map(chip));
  setRequest(requestBox.value);
}

/**
 * The files as the app takes them, or `undefined` if one can't be read, as a dropped folder can't.
 * @param {File[]} files
 */
async function encoded(files) {
  /** @type {(file: File) => Promise<{name: string, base64: string}>} */
  const encode = (file) =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve({ name: file.name, base64: String(reader.result).split(",")[1] ?? "" });
      reader.onerror = () => reject(file.name);
      reader.readAsDataURL(file);
    });
  return Promise.all(files.map(encode)).catch((name) => {
    const advice = t("Attach files, not folders.", "Anexa ficheiros, e não pastas.");
    toast(t(`${name} could not be read. ${advice}`, `Não foi possível ler ${name}. ${advice}`));
    return undefined;
  });
}

/** @param {{name: string, base64: string}} file */
function decoded({ name, base64 }) {
  return new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name);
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
