// The settings. Each change is saved at once, in the same file that `ploy settings` uses.

/** @typedef {"general" | "permissions" | "models" | "privacy" | "keys"} Section */

const settings = {
  /** @type {Section} */
  section: "general",
  /** The system's permissions, or why they can't be known. @type {{access: boolean, capture: boolean | null} | string | undefined} */
  system: undefined,
  /** The change that was last refused. @type {{key: string, value: string, error: string} | undefined} */
  refusal: undefined,
  /** By id, for the remembered choices. @type {Record<string, string>} */
  appNames: {},
};

const settingsTabs = h("div", { class: "sections", role: "tablist", "aria-orientation": "vertical" });
const settingsHead = h("div", { class: "bar" });
const settingsBody = h("div", { id: "section", role: "tabpanel", tabindex: 0 });
const settingsDialog = h(
  "dialog",
  { class: "settings" },
  settingsTabs,
  h("div", { class: "pane" }, settingsHead, settingsBody),
);

/** @param {Section} [section] */
function openSettings(section = settings.section) {
  Object.assign(settings, { section, refusal: undefined });
  if (!settingsDialog.open) settingsDialog.showModal();
  drawSettings();
  document.getElementById(`section-${section}`)?.focus();
  ask("refresh");
  checkSystemPermissions();
  if (section === "privacy") fetchAppNames();
}

async function fetchAppNames() {
  settings.appNames = (await ask("appNames")) ?? {};
  drawSettings();
}

async function checkSystemPermissions() {
  if (!settingsDialog.open || settings.section !== "permissions") return;
  const { result, error } = await tryAsking("permissions");
  settings.system = error ?? /** @type {typeof settings.system} */ (result);
  drawSettings();
}

/**
 * @param {string} key
 * @param {unknown} given
 */
async function changeSetting(key, given) {
  const value = String(given);
  await askInSettings("set", { key, value }, { key, value });
}

/**
 * A refusal shows in the settings, which cover the rest of the window.
 * @param {string} name
 * @param {object} details
 * @param {{key: string, value: string}} [field] What goes back in its field then.
 */
async function askInSettings(name, details, field = { key: "", value: "" }) {
  // They may be about what is now being mended.
  clearToasts();
  const { error } = await tryAsking(name, details);
  settings.refusal = error ? { ...field, error } : undefined;
  if (error && !settingsDialog.open) toast(error);
  drawSettings();
  settingsBody.querySelector(":scope > .problem")?.scrollIntoView({ block: "nearest" });
}

function drawSettings() {
  if (!settingsDialog.open) return;
  /** @type {Record<Section, [IconName, string, () => Child[]]>} */
  const sections = {
    general: ["sliders", t("General", "Geral"), buildGeneral],
    permissions: ["shield", t("Running and permissions", "Execução e permissões"), buildPermissions],
    models: ["chip", t("Models", "Modelos"), buildModels],
    privacy: ["lock", t("Privacy", "Privacidade"), buildPrivacy],
    keys: ["keyboard", t("Shortcuts", "Atalhos"), buildKeys],
  };
  const { section, refusal } = settings;
  const [, title, build] = sections[section];
  const tabs = Object.entries(sections).map(
    ([name, [symbol, label]]) => /** @type {[Section, Child, Child]} */ ([name, icon(symbol), label]),
  );
  settingsDialog.ariaLabel = t("Settings", "Definições");
  settingsBody.setAttribute("aria-labelledby", `section-${section}`);
  paint(settingsTabs, section, () => tabButtons("section", tabs, section, openSettings));
  paint(settingsHead, section, () => [
    h("h2", {}, title),
    iconButton("close", t("Close", "Fechar"), () => settingsDialog.close(), { id: "close-settings" }),
  ]);
  // A rebuild would drop what is being typed. Saving it draws again.
  const field = settingsBody.querySelector("input.field:focus");
  if (field instanceof HTMLInputElement && field.value !== field.defaultValue) return;
  const { settings: saved, otherModel, hasKey, hasShortcut } = view.setup;
  const problem = refusal?.error ?? view.setup.fault;
  paint(
    settingsBody,
    [settings, server, saved, otherModel, hasKey, hasShortcut, problem, isAnyTaskLive()],
    () => [problem && h("p", { class: "problem", role: "alert" }, requoted(problem)), ...build()],
  );
  settingsBody
    .querySelectorAll(".model")
    .forEach((element, index) => drawModel(element, view.setup.models[index], view.setup.models[index].name));
}

/**
 * @param {string | null} title
 * @param {...Child} rows
 */
function group(title, ...rows) {
  return h("section", {}, title && h("h3", {}, title), h("div", { class: "group" }, ...rows));
}

/**
 * @param {string} label
 * @param {string | false | null | undefined} hint
 * @param {HTMLElement} control
 */
function setting(label, hint, control) {
  const tag = control.matches("input, select") ? "label" : "div";
  return h(tag, { class: "setting" }, h("span", {}, label, hint && h("small", {}, hint)), control);
}

/**
 * @param {string} key
 * @param {[string, string][]} options
 */
function menuFor(key, options) {
  return select({ id: `setting-${key}` }, options, view.setup.settings[key], (value) =>
    changeSetting(key, value),
  );
}

/** @param {string} key */
function switchFor(key) {
  const change = (/** @type {{target: HTMLInputElement}} */ event) =>
    changeSetting(key, event.target.checked);
  return h("input", {
    id: `setting-${key}`,
    type: "checkbox",
    role: "switch",
    checked: view.setup.settings[key] === true,
    change,
  });
}

/**
 * @param {string} key
 * @param {string} placeholder
 * @param {string} [saved]
 */
function fieldFor(key, placeholder, saved = String(view.setup.settings[key])) {
  const refused = settings.refusal?.key === key ? settings.refusal.value : undefined;
  const change = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    target.defaultValue = target.value;
    return changeSetting(key, target.value);
  };
  const state = { value: refused ?? saved, "aria-invalid": refused !== undefined && "true" };
  return h("input", {
    id: `setting-${key}`,
    class: "field",
    spellcheck: "false",
    placeholder,
    change,
    ...state,
  });
}

function buildGeneral() {
  return [
    group(
      null,
      setting(
        t("Language", "Idioma"),
        null,
        menuFor("language", [
          ["auto", t("Same as the system", "Igual ao sistema")],
          ["en", "English"],
          ["pt", "Português"],
        ]),
      ),
    ),
    group(
      "Web",
      setting(
        t("Search engine", "Motor de pesquisa"),
        t(
          "DuckDuckGo, or the address of a SearXNG server.",
          "O DuckDuckGo, ou o endereço de um servidor SearXNG.",
        ),
        fieldFor("search_url", "DuckDuckGo"),
      ),
      setting(
        t("Trusted addresses on your network", "Endereços de confiança na tua rede"),
        t("Ploy opens these as it does any site.", "O Ploy abre-os como a qualquer site."),
        fieldFor("private_hosts", t("None", "Nenhum")),
      ),
    ),
  ];
}

function buildPermissions() {
  const saved = view.setup.settings;
  const modes = [
    [
      "confirm",
      t("Confirm actions", "Confirmar ações"),
      t("Asks before each action.", "Pergunta antes de cada ação."),
    ],
    [
      "autonomous",
      t("Autonomous", "Execução autónoma"),
      t(
        "Runs ordinary actions unasked. Sensitive ones still ask.",
        "Executa as ações comuns sem perguntar. Nas sensíveis, pergunta sempre.",
      ),
    ],
    [
      "custom",
      t("Custom", "Execução personalizada"),
      t("Allow, ask or deny each permission.", "Permitir, perguntar ou recusar cada permissão."),
    ],
  ].map(([value, label, hint]) => {
    const change = () => changeSetting("approvals", value);
    return setting(
      label,
      hint,
      h("input", {
        id: `approvals-${value}`,
        type: "radio",
        name: "approvals",
        checked: saved.approvals === value,
        change,
      }),
    );
  });
  const permissions = [
    ["apps", t("Open and use any app", "Abrir e usar qualquer aplicação")],
    ["web", t("Search and browse the web", "Pesquisar e navegar na web")],
    ["files", t("Read and change files", "Ler e alterar ficheiros")],
    ["commands", t("Run commands", "Executar comandos")],
  ];
  /** @type {[string, string][]} */
  const stances = [
    ["allow", t("Allow", "Permitir")],
    ["ask", t("Ask", "Perguntar")],
    ["deny", t("Deny", "Recusar")],
  ];
  const grants = permissions
    .filter(([key]) => saved[`grants.${key}`])
    .map(([key, name]) =>
      setting(
        name,
        null,
        button(t("Revoke", "Revogar"), () => changeSetting(`grants.${key}`, false), { id: `revoke-${key}` }),
      ),
    );
  const none = h(
    "p",
    { class: "setting status" },
    t(
      "Nothing. What you allow with “Always” shows here.",
      "Nada. Aparece aqui o que permitires com «Sempre».",
    ),
  );
  return [
    group(t("When Ploy asks you", "Quando o Ploy te pergunta"), ...modes),
    saved.approvals === "custom" &&
      group(
        t("Custom permissions", "Permissões personalizadas"),
        ...permissions.map(([key, name]) => setting(name, null, menuFor(`custom.${key}`, stances))),
      ),
    group(t("Always allowed", "Sempre permitido"), ...(grants.length ? grants : [none])),
    settings.system &&
      group(t("System permissions", "Permissões do sistema"), ...buildSystemPermissions(settings.system)),
  ];
}

/** @param {{access: boolean, capture: boolean | null} | string} system */
function buildSystemPermissions(system) {
  if (typeof system === "string") return [h("p", { class: "setting status" }, system)];
  const granted = () => h("span", { class: "status good" }, icon("check"), t("Granted", "Concedida"));
  const grant = () => ask("requestAccess").then(checkSystemPermissions);
  const grantCapture = () => ask("requestCapture").then(checkSystemPermissions);
  const lacking = system.capture === false
    ? button(t("Grant…", "Conceder…"), grantCapture, { id: "grant-capture" })
    : h("span", { class: "status" }, t("Not possible on this desktop", "Não é possível neste ambiente"));
  return [
    setting(
      t("Accessibility", "Acessibilidade"),
      t("Lets Ploy see and use other apps.", "Permite ao Ploy ver e usar outras aplicações."),
      system.access ? granted() : button(t("Grant…", "Conceder…"), grant, { id: "grant-access" }),
    ),
    setting(
      t("Screen Recording", "Gravação do ecrã"),
      t(
        "Lets Ploy take pictures of the window that it is using.",
        "Permite ao Ploy tirar imagens da janela que está a usar.",
      ),
      system.capture ? granted() : lacking,
    ),
    system.capture === false &&
      setting(
        t(
          "Screen Recording takes effect after Ploy is reopened.",
          "A gravação do ecrã só tem efeito depois de reabrir o Ploy.",
        ),
        isAnyTaskLive() ? t("A task is under way.", "Há uma tarefa em curso.") : null,
        button(t("Reopen Ploy", "Reabrir o Ploy"), () => ask("reopen"), {
          id: "reopen",
          disabled: isAnyTaskLive(),
        }),
      ),
  ];
}

function buildModels() {
  const { models, settings: saved } = view.setup;
  const reason = saved.model === "auto" ? models.find((model) => model.automatic)?.automatic : null;
  return [
    group(null, setting(t("Model", "Modelo"), reason, buildModelChooser("setting-choice"))),
    group(t("On this computer", "Neste computador"), ...models.map(() => h("div", { class: "model" }))),
    buildServer(),
  ];
}

function buildPrivacy() {
  const lengths = new Set([0, 7, 30, 90, 365, Number(view.setup.settings.retention_days)]);
  const name = (/** @type {number} */ days) =>
    days === 1
      ? t("1 day", "1 dia")
      : days
        ? t(`${days} days`, `${days} dias`)
        : t("For ever", "Para sempre");
  return [
    group(
      null,
      setting(
        t("Learn from my choices", "Aprender com as minhas escolhas"),
        t(
          "Remembers the apps and commands that you chose.",
          "Lembra as aplicações e os comandos que escolheste.",
        ),
        switchFor("learning"),
      ),
      setting(
        t("Keep screenshots", "Guardar capturas de ecrã"),
        t(
          "Saves the pictures that a model was given, for the timeline.",
          "Guarda as imagens dadas ao modelo, para a cronologia.",
        ),
        switchFor("keep_screenshots"),
      ),
      setting(
        t("Keep conversations", "Guardar conversas"),
        t("Older ones are removed from the disk.", "As mais antigas são removidas do disco."),
        menuFor(
          "retention_days",
          [...lengths].map((days) => [String(days), name(days)]),
        ),
      ),
    ),
    group(t("Remembered choices", "Escolhas lembradas"), ...buildRemembered()),
  ];
}

function buildRemembered() {
  const entries = Object.entries(view.setup.settings).filter(([key]) => key.startsWith("remembered."));
  if (!entries.length) return [h("p", { class: "setting status" }, t("None yet.", "Ainda nenhuma."))];
  return entries.map(([key, choice]) =>
    setting(
      // Of a wish, only a digest is kept.
      /^remembered\.command [0-9a-f]+$/.test(key)
        ? t("A command that you chose", "Um comando que escolheste")
        : quoted(key.replace("remembered.", "")),
      settings.appNames[String(choice)] ?? String(choice),
      button(t("Forget", "Esquecer"), () => changeSetting(key, ""), { class: "button forget" }),
    ),
  );
}
