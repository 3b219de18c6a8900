// Choosing and downloading models.

const OTHER_MODEL = "…";

/** @param {string} id */
function buildModelChooser(id) {
  const {
    otherModel,
    settings: { model, model_name: servedName },
  } = view.setup;
  /** @type {[string, string][]} */
  const options = view.setup.models.map(({ name }) => [name.toLowerCase(), name]);
  options.unshift([
    "auto",
    id === "model" ? t("Automatic model", "Modelo automático") : t("Automatic", "Automático"),
  ]);
  const chosen = isOwnModel() ? String(model).toLowerCase() : String(model);
  const host = /^\w+:\/\/([^/]+)/.exec(otherModel)?.[1];
  if (otherModel)
    options.push([otherModel, host ? String(servedName) || host : otherModel.replace(/.*\/(?=.)/, "")]);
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
function drawModel(element, { name, ready, downloadBytes, memoryBytes, working, halted, fault }, title) {
  if (!element.children.length) element.append(h("div", { class: "setting" }), h("div"));
  const [row, progress] = element.children;
  const [memory, size] = [gigabytes(memoryBytes), gigabytes(downloadBytes)];
  const needs = t(`Needs ${memory} of memory.`, `Precisa de ${memory} de memória.`);
  const id = `get-${element.className}-${name}`;
  const isComing = !!working && !halted;
  const verb = fault
    ? t("Retry", "Tentar de novo")
    : halted
      ? t("Resume", "Retomar")
      : t("Download", "Transferir");
  paint(row, [title, ready, isComing, verb], () => [
    h(
      "p",
      {},
      title,
      h("small", {}, !ready && t(`A ${size} download, once. `, `Uma só transferência de ${size}. `), needs),
    ),
    ready && !isComing && h("span", { class: "status good" }, icon("check"), t("Ready", "Pronto")),
    ready && !isComing && button(t("Remove", "Remover"), () => confirmRemoving(name), { id }),
    isComing && button(t("Pause", "Pausar"), () => ask("pauseDownload"), { id }),
    !ready &&
      !isComing &&
      button(verb, () => ask("download", { model: name }), { id, class: "button primary" }),
  ]);
  paint(progress, [working, halted, fault, ready], () => [
    !ready &&
      working &&
      progressBar(
        halted ? { ...working, what: fault ? t("Stopped", "Parada") : t("Paused", "Em pausa") } : working,
      ),
    !ready && fault && h("p", { class: "problem", role: "alert" }, fault),
  ]);
}

/** @param {string} model */
function confirmRemoving(model) {
  const words = {
    title: t("Remove this model?", "Remover este modelo?"),
    subject: model,
    warning: t(
      "It frees its space. To use it again, download it again.",
      "Liberta o espaço dele. Para o voltar a usar, transfere-o de novo.",
    ),
    verb: t("Remove", "Remover"),
  };
  confirmFirst(words, () => askInSettings("removeModel", { model }));
}
