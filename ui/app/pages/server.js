// A model server of the person's own: finding one, testing it, and choosing among its models.

const server = {
  /** What is being waited for. @type {"findServers" | "testServer" | null} */
  busy: null,
  /** Each address on this computer with its models, once the person has asked. @type {[string, string[]][] | undefined} */
  found: undefined,
  /** The last test, and the address that it was of. @type {{address: string, models?: string[], error?: string} | undefined} */
  test: undefined,
};

/** @param {"findServers" | "testServer"} name */
async function askServers(name) {
  if (server.busy) return;
  server.busy = name;
  drawSettings();
  const { result, error } = await tryAsking(name);
  server.busy = null;
  if (name === "findServers") server.found = /** @type {typeof server.found} */ (result);
  else server.test = { address: view.setup.otherModel, models: /** @type {string[]} */ (result), error };
  drawSettings();
}

/**
 * @param {string} address
 * @param {string[]} models
 */
async function useServer(address, models) {
  Object.assign(server, { found: undefined, test: { address, models } });
  if (!models.includes(String(view.setup.settings.model_name))) await changeSetting("model_name", "");
  await changeSetting("model", address);
  document.getElementById("setting-model_name")?.focus();
}

/** @param {string[]} models */
function countOf({ length }) {
  return length === 1 ? t("1 model", "1 modelo") : t(`${length} models`, `${length} modelos`);
}

function buildServer() {
  const { otherModel } = view.setup;
  const isServer = otherModel.includes("://");
  const found = server.found?.map(([address, models]) =>
    setting(
      address,
      countOf(models),
      button(t("Use", "Usar"), () => useServer(address, models), { class: "button use" }),
    ),
  );
  const looked =
    server.busy === "findServers"
      ? t("Looking…", "A procurar…")
      : found?.length === 0 &&
        t("None is running. Start it, and look again.", "Nenhum está a correr. Inicia-o, e procura de novo.");
  return group(
    t("Another model", "Outro modelo"),
    setting(
      t("Servers on this computer", "Servidores neste computador"),
      looked || t("Such as Ollama or LM Studio.", "Como o Ollama ou o LM Studio."),
      button(t("Look", "Procurar"), () => askServers("findServers"), { id: "find-servers" }),
    ),
    ...(found ?? []),
    setting(
      t("A server's address, or a model's folder", "Endereço de um servidor, ou pasta de um modelo"),
      t(
        "A server on another computer gets your conversations.",
        "Um servidor noutro computador recebe as tuas conversas.",
      ),
      fieldFor("model", "localhost:1234", otherModel),
    ),
    ...(isServer ? buildServerDetails() : []),
  );
}

function buildServerDetails() {
  const { otherModel, hasKey, settings: saved } = view.setup;
  const test = server.test?.address === otherModel ? server.test : undefined;
  const verdict =
    server.busy === "testServer"
      ? t("Testing…", "A testar…")
      : test?.models &&
        t(`It answers, and has ${countOf(test.models)}.`, `Responde, e tem ${countOf(test.models)}.`);
  const automatic = t("Let Ploy choose", "O Ploy escolhe");
  const names = new Set(["", ...(test?.models ?? []), String(saved.model_name)]);
  const saveKey = (/** @type {string} */ key) => {
    server.test = undefined;
    return askInSettings("setKey", { key });
  };
  const change = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    const key = target.value;
    target.value = "";
    saveKey(key);
  };
  return [
    setting(
      t("Key", "Chave"),
      hasKey
        ? t(
            "Saved on this computer, for this server alone.",
            "Guardada neste computador, só para este servidor.",
          )
        : t("Only if the server asks for one.", "Só se o servidor pedir uma."),
      hasKey
        ? button(t("Remove", "Remover"), () => saveKey(""), { id: "server-key" })
        : h("input", { id: "server-key", class: "field", type: "password", autocomplete: "off", change }),
    ),
    setting(
      t("Connection", "Ligação"),
      verdict,
      button(t("Test", "Testar"), () => askServers("testServer"), { id: "test-server" }),
    ),
    test?.error && h("p", { class: "setting problem", role: "alert" }, requoted(test.error)),
    setting(
      t("The server's model", "Modelo do servidor"),
      null,
      test?.models?.length
        ? menuFor(
            "model_name",
            [...names].map((name) => [name, name || automatic]),
          )
        : fieldFor("model_name", automatic),
    ),
    setting(
      t("It can see pictures", "Consegue ver imagens"),
      t(
        "It then gets a picture of the window that Ploy is using.",
        "Recebe então uma imagem da janela que o Ploy está a usar.",
      ),
      switchFor("vision"),
    ),
  ];
}
