// Choosing and downloading models.

const OTHER_MODEL = "…";

/** @param {string} id */
function buildModelChooser(id) {
  const { model, model_name: servedName } = view.setup.settings;
  /** @type {[string, string][]} */
  const options = view.setup.models.map(({ name }) => [name.toLowerCase(), name]);
  options.unshift([
    "auto",
    id === "model" ? t("Automatic model", "Modelo automático") : t("Automatic", "Automático"),
  ]);
  const chosen = isOwnModel() ? String(model).toLowerCase() : String(model);
  if (!isOwnModel()) options.push([chosen, String(servedName) || chosen.replace(/^\w+:\/\/([^/]+).*/, "$1")]);
  options.push([OTHER_MODEL, t("Other…", "Outro…")]);
  const chooser = select({ id, "aria-label": t("Model", "Modelo") }, options, chosen, (value) => {
    if (value !== OTHER_MODEL) return changeSetting("model", value);
    chooser.value = chosen;
    openSettings("models");
    document.getElementById("setting-model")?.focus();
  });
  return chooser;
}

/** Whether the chosen model is Automatic or one of Ploy's, and not a server or a folder. */
function isOwnModel() {
  const names = ["auto", ...view.setup.models.map(({ name }) => name.toLowerCase())];
  return names.includes(String(view.setup.settings.model).toLowerCase());
}

/** @param {number} bytes */
function gigabytes(bytes) {
  return `${(bytes / 1e9).toLocaleString(document.documentElement.lang, { maximumFractionDigits: 1 })} GB`;
}

/**
 * A model's name, what it needs, and the way to get it.
 * @param {Element} element
 * @param {Model} model
 * @param {string} title
 */
function drawModel(element, { name, ready, downloadBytes, memoryBytes, working }, title) {
  if (!element.children.length) element.append(h("div", { class: "setting" }), h("div"));
  const [row, progress] = element.children;
  const [memory, size] = [gigabytes(memoryBytes), gigabytes(downloadBytes)];
  const needs = t(`Needs ${memory} of memory.`, `Precisa de ${memory} de memória.`);
  const id = `get-${element.className}-${name}`;
  paint(row, [title, ready, !working], () => [
    h(
      "p",
      {},
      title,
      h("small", {}, !ready && t(`A ${size} download, once. `, `Uma só transferência de ${size}. `), needs),
    ),
    ready && !working && h("span", { class: "status good" }, icon("check"), t("Ready", "Pronto")),
    working && button(t("Pause", "Pausar"), () => ask("pauseDownload"), { id }),
    !ready &&
      !working &&
      button(t("Download", "Transferir"), () => ask("download", { model: name }), {
        id,
        class: "button primary",
      }),
  ]);
  paint(progress, working, () => [working && progressBar(working)]);
}
