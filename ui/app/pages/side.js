// The side panel: Ploy's browser, what Ploy sees, and the timeline of a task.

/** @typedef {"browser" | "sees" | "timeline"} SideTab */

const side = {
  /** `null` while it is closed. @type {SideTab | null} */
  tab: null,
  /** The browser has the whole window. */
  isEnlarged: false,
  /** The task and the action that the timeline is on. Without them it follows the latest. @type {string | null} */
  task: null,
  /** @type {number | null} */
  call: null,
  /** What was last asked of the app, and its answer. */
  wanted: "",
  /** @type {Moment | undefined} */
  moment: undefined,
};

const sideTabs = h("div", { class: "segments", role: "tablist" });
const sideControls = h("div", { class: "timeline" });
const sideShot = h("img", { class: "shot" });
const sideContent = h("div", { class: "content" });
const sideBody = h(
  "div",
  { id: "side", role: "tabpanel", tabindex: 0 },
  addressBar,
  sideControls,
  sideShot,
  sideContent,
);
const sidePanel = h("aside", { class: "side", hidden: true }, h("div", { class: "bar" }, sideTabs), sideBody);

/** @param {SideTab | null} tab */
function showSide(tab) {
  Object.assign(side, { tab, isEnlarged: false });
  ask("watch", { preview: tab === "browser" ? "Browser" : tab === "sees" ? "Screen" : null });
  draw();
}

function toggleSide() {
  showSide(side.tab ? null : turns().findLast((turn) => turn.mode)?.mode === "computer" ? "sees" : "browser");
}

/**
 * @param {string} task
 * @param {number | null} call
 */
function showInTimeline(task, call) {
  Object.assign(side, { task, call });
  showSide("timeline");
}

function drawSide() {
  const { tab } = side;
  sidePanel.hidden = !tab;
  document.body.classList.toggle("with-side", !!tab);
  document.body.classList.toggle("with-browser", tab === "browser");
  document.body.classList.toggle("enlarged", side.isEnlarged);
  if (!tab) return;
  drawAddressBar();
  sidePanel.ariaLabel = t("Side panel", "Painel lateral");
  sideBody.setAttribute("aria-labelledby", `side-${tab}`);
  /** @type {[SideTab, string][]} */
  const tabs = [
    ["browser", t("Browser", "Navegador")],
    ["sees", t("What Ploy sees", "O que o Ploy vê")],
    ["timeline", t("Timeline", "Cronologia")],
  ];
  paint(sideTabs, tab, () => tabButtons("side", tabs, tab, showSide));

  const isTimeline = tab === "timeline";
  const turn =
    (isTimeline && turns().find((turn) => turn.id === side.task)) ||
    turns().findLast((turn) => actionsOf(turn).length);
  const actions = turn ? actionsOf(turn) : [];
  const action = (isTimeline && actions.find((action) => action.call === side.call)) || actions.at(-1);
  const moment = tab !== "browser" && turn && action ? momentOf(turn.id, action) : undefined;
  sideControls.hidden = !(isTimeline && turn && action);
  if (turn && action) drawTimeline(turn, actions, action);

  const page = tab === "browser" ? latestPage() : undefined;
  const picture = isTimeline
    ? moment?.picture
    : page?.inTab === false
      ? null
      : (view.shot ?? moment?.picture);
  sideShot.hidden = !picture;
  sideShot.alt =
    tab === "browser"
      ? t("The page in Ploy's browser", "A página no navegador do Ploy")
      : t("The window, with its elements numbered", "A janela, com os elementos numerados");
  if (picture && sideShot.src !== picture) sideShot.src = picture;
  paint(
    sideContent,
    [
      tab,
      !picture,
      page,
      tab === "browser" && turns().at(-1)?.state,
      action,
      moment && { ...moment, picture: null },
    ],
    () => {
      if (tab === "browser") return [buildBrowser(!!picture)];
      if (!turn || !action) {
        const hint = t(
          "It shows here once Ploy has used an app or a page.",
          "Aparece aqui quando o Ploy usar uma aplicação ou uma página.",
        );
        return [buildNothing(isTimeline ? "clock" : "eye", t("Nothing yet", "Ainda nada"), hint)];
      }
      return [
        !isTimeline && !picture && turn.mode !== "search" && h("p", { class: "caption" }, pictureHint()),
        isTimeline && h("div", { class: "moment" }, ...buildActionLine(action, turn.state)),
        isTimeline && moment && buildDetail(moment, action),
        moment && buildList(moment.view),
      ];
    },
  );
}

function pictureHint() {
  return t(
    "While this tab is open, the next action adds a picture of the window.",
    "Com este separador aberto, a próxima ação junta uma imagem da janela.",
  );
}

/**
 * The action's detail. Until that has come, it is the one before, so that scrubbing doesn't flicker.
 * @param {string} task
 * @param {Action} action
 */
function momentOf(task, { call, outcome }) {
  const wanted = `${task} ${call} ${outcome}`;
  if (wanted === side.wanted) return side.moment;
  if (!side.wanted.startsWith(task)) side.moment = undefined;
  side.wanted = wanted;
  tryAsking("moment", { task, call, picture: true }).then(({ result }) => {
    if (side.wanted !== wanted) return;
    side.moment = /** @type {Moment | undefined} */ (result);
    drawSide();
  });
  return side.moment;
}

/**
 * @param {Turn} turn
 * @param {Action[]} actions
 * @param {Action} action
 */
function drawTimeline(turn, actions, action) {
  const tasks = turns().filter((turn) => actionsOf(turn).length);
  /** @type {[string, string][]} */
  const names = tasks.map((turn, index) => [turn.id, `${index + 1}. ${turn.request.slice(0, 80)}`]);
  const isOwn = !turn.imported && turn.driver !== "undo";
  const canRerun = !turn.live && isOwn && ["unverified", "answered"].includes(turn.state);
  /** @param {{target: HTMLInputElement}} event */
  const input = ({ target }) => {
    Object.assign(side, { task: turn.id, call: actions[target.valueAsNumber - 1].call });
    drawSide();
  };
  paint(sideControls, [names, turn.id, actions.length, canRerun, turn.live], () => [
    select({ id: "task", class: "field", "aria-label": t("Task", "Tarefa") }, names, turn.id, (task) =>
      showInTimeline(task, null),
    ),
    h("input", {
      id: "scrubber",
      type: "range",
      min: 1,
      max: actions.length,
      "aria-label": t("Action", "Ação"),
      input,
    }),
    h(
      "div",
      { class: "buttons" },
      h("output", { for: "scrubber" }),
      button(t("Run again", "Repetir"), () => ask("rerun", { task: turn.id }), {
        id: "rerun",
        disabled: !canRerun,
      }),
      button(t("Export", "Exportar"), () => save("exportRecord", { task: turn.id }), {
        id: "export",
        title: t(
          "The whole record, for another Ploy to import",
          "O registo completo, para outro Ploy importar",
        ),
        disabled: turn.live,
      }),
    ),
  ]);
  const place = actions.indexOf(action) + 1;
  const [scrubber, output] = [sideControls.querySelector("input"), sideControls.querySelector("output")];
  if (scrubber) scrubber.valueAsNumber = place;
  scrubber?.style.setProperty("--past", `${(100 * (place - 1)) / (actions.length - 1 || 1)}%`);
  if (output) output.value = t(`Action ${place} of ${actions.length}`, `Ação ${place} de ${actions.length}`);
}

/**
 * The numbered lines of the list that the model got.
 * @param {string} list
 */
function buildList(list) {
  const lines = [...list.matchAll(/^\[(\d+)\] (\S+) ?(.*)$/gm)];
  const build = (/** @type {string[]} */ [, number, role, rest]) =>
    h(
      "li",
      {},
      h("span", { class: "number" }, number),
      h("span", {}, h("span", { class: "role" }, roleName(role)), ` ${elementWords(rest)}`),
    );
  return (
    lines.length > 0 &&
    h("ul", { class: "elements", "aria-label": t("Numbered list", "Lista numerada") }, ...lines.map(build))
  );
}

/**
 * @param {IconName} symbol
 * @param {string} title
 * @param {string} hint
 */
function buildNothing(symbol, title, hint) {
  return h("div", { class: "nothing" }, icon(symbol), h("h2", {}, title), h("p", {}, hint));
}
