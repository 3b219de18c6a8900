// A new conversation, and on the first run what a person should know before it.

const welcome = h("div", { class: "welcome" });
const welcomeDownload = h("div", { class: "download" });

function drawWelcome() {
  const isFirstRun = view.rows.length === 0;
  const model = neededModel();
  paint(welcome, [isFirstRun, !model, view.setup.hearsKeys], () => [
    h("span", { class: "logo" }, icon("pointer")),
    h(
      "h2",
      {},
      isFirstRun ? t("Welcome to Ploy", "Olá! Este é o Ploy") : t("What shall we do?", "O que vamos fazer?"),
    ),
    isFirstRun &&
      h(
        "p",
        { class: "about" },
        t(
          "Say what you need. Ploy uses your apps, works on your files and searches the web for you.",
          "Diz o que precisas. O Ploy usa as tuas aplicações, trata dos teus ficheiros e pesquisa na web por ti.",
        ),
      ),
    isFirstRun && buildPromises(),
    model && welcomeDownload,
    h("ul", { class: "examples", "aria-label": t("Examples", "Exemplos") }, ...examples().map(buildExample)),
  ]);
  if (model)
    drawModel(welcomeDownload, model, t(`Get the ${model.name} model`, `Obter o modelo ${model.name}`));
}

/** The model that a request would use, if it has yet to be downloaded. */
function neededModel() {
  const choice = String(view.setup.settings.model).toLowerCase();
  const isChosen = (/** @type {Model} */ model) =>
    choice === "auto" ? model.automatic : model.name.toLowerCase() === choice;
  return view.setup.models.find((model) => isChosen(model) && !model.ready);
}

function buildPromises() {
  /** @type {[IconName, string, string][]} */
  const promises = [
    [
      "lock",
      t("It stays on this computer", "Fica neste computador"),
      t(
        "Ploy's models run here, and your conversations and screens are kept here.",
        "Os modelos do Ploy correm aqui, e é aqui que ficam as tuas conversas e o teu ecrã.",
      ),
    ],
    [
      "globe",
      t("What goes out", "O que sai"),
      t(
        "What it searches for, the pages it opens, the forms it sends, and the model's download.",
        "O que pesquisa, as páginas que abre, os formulários que envia e a transferência do modelo.",
      ),
    ],
    [
      "shield",
      t("You stay in charge", "Quem manda és tu"),
      view.setup.hearsKeys
        ? t(
            "It asks before anything risky. To stop it while it uses an app, press Esc twice.",
            "Pergunta antes de algo arriscado. Para o parar enquanto usa uma aplicação, carrega duas vezes em Esc.",
          )
        : t(
            "It asks before anything risky. While it uses an app, Stop is at the top of the screen.",
            "Pergunta antes de algo arriscado. Enquanto usa uma aplicação, o botão Parar fica no topo do ecrã.",
          ),
    ],
  ];
  const items = promises.map(([symbol, title, text]) =>
    h("li", {}, icon(symbol), h("p", {}, h("strong", {}, title), text)),
  );
  return h("ul", { class: "promises" }, ...items);
}

/** @returns {[IconName, string][]} */
function examples() {
  return [
    [
      "computer",
      t(
        "Open the text editor and write a shopping list",
        "Abre o editor de texto e escreve uma lista de compras",
      ),
    ],
    ["globe", t("Search the web for the weather in Lisbon", "Pesquisa na internet o tempo em Lisboa")],
    ["apps", t("Open the calculator and work out 128 times 46", "Abre a calculadora e calcula 128 vezes 46")],
  ];
}

/** @param {[IconName, string]} example */
function buildExample([symbol, request]) {
  const click = () => {
    setRequest(request);
    requestBox.focus();
  };
  return h("li", {}, h("button", { type: "button", click }, icon(symbol), request));
}
