// The side panel's view of Ploy's own browser.

const addressBar = h("div", { class: "address" });

/** The page that the open conversation was last on. */
function latestPage() {
  return turns().findLast((turn) => turn.page)?.page;
}

function drawAddressBar() {
  const page = latestPage();
  const { isEnlarged } = side;
  addressBar.hidden = side.tab !== "browser" || (!page && !view.shot && !isEnlarged);
  const toggle = () => {
    side.isEnlarged = !isEnlarged;
    drawSide();
  };
  paint(addressBar, [page?.url, page?.title, isEnlarged], () => [
    icon(page?.results ? "search" : "globe"),
    h("p", {}, page && (page.results ? page.title : link(page.url, page.url))),
    isEnlarged
      ? iconButton("shrink", t("Back to the conversation (Esc)", "Voltar à conversa (Esc)"), toggle, {
          id: "enlarge",
        })
      : iconButton("enlarge", t("Enlarge", "Ampliar"), toggle, { id: "enlarge" }),
  ]);
}

function narrowSide() {
  if (!side.isEnlarged) return;
  side.isEnlarged = false;
  drawSide();
}

/** @param {boolean} hasPicture */
function buildBrowser(hasPicture) {
  const page = latestPage();
  const caption = t(
    "While Ploy is on the web, you can watch its own browser here. It has none of your logins.",
    "Enquanto o Ploy está na web, podes ver aqui o navegador dele. Não tem nenhuma das tuas sessões.",
  );
  if (hasPicture) return h("p", { class: "caption" }, caption);
  if (!page?.results?.length) {
    const isSearching = !page && turns().some((turn) => turn.state === "running" && turn.mode === "search");
    const nothing = isSearching ? t("Searching…", "A pesquisar…") : t("Nothing is open", "Nada aberto");
    return buildNothing("globe", page?.title || nothing, caption);
  }
  const result = (/** @type {(typeof page.results)[0]} */ { title, url, snippet }) =>
    h("li", {}, url ? link(url, title || url) : title, h("small", {}, url), snippet);
  return h(
    "ol",
    { class: "results", "aria-label": t("Search results", "Resultados da pesquisa") },
    ...page.results.map(result),
  );
}
