// Scrolls the page, or one of its panes.
/* exported scrolledPane, isPane, scrollPage */

let scrolledPane = document.scrollingElement;

/** Whether a person can scroll it. @param {Element} node @param {boolean} isSideways */
function isPane(node, isSideways, style = getComputedStyle(node)) {
  if (!/auto|scroll/.test(isSideways ? style.overflowX : style.overflowY) || node === document.documentElement) return false;
  // The body's overflow is the page's, unless the root has its own.
  if (node === document.body && getComputedStyle(rootElement()).overflow === "visible") return false;
  return isSideways ? node.scrollWidth > node.clientWidth + 1 : node.scrollHeight > node.clientHeight + 1;
}

/** The pane around a control. With none it is the one with the focus, else the one last used, a pop-up's, the page or the largest.
 * @param {Element | undefined} control @param {boolean} isSideways */
function scroller(control, isSideways) {
  /** @param {Element | null | undefined} node */
  const around = (node) => (node?.isConnected ? [...lineage(node)].find((it) => isPane(it, isSideways)) : undefined);
  const root = document.scrollingElement ?? rootElement();
  const page = (isSideways ? root.scrollWidth > innerWidth + 1 : root.scrollHeight > innerHeight + 1) ? root : undefined;
  if (control) return around(control) ?? page;
  const area = (/** @type {Control} */ { node }) => node.clientWidth * node.clientHeight;
  const panes = [...listed.values()].filter(({ role, node }) => role === "Pane" && isPane(node, isSideways)).sort((a, b) => area(b) - area(a));
  const focus = focused() === document.body ? act?.node : focused();
  const inPopUp = panes.find(({ node }) => node.closest("dialog, [role$=dialog], [aria-modal=true]"))?.node;
  return around(focus) ?? inPopUp ?? page ?? around(document.elementFromPoint(innerWidth / 2, innerHeight / 2)) ?? panes[0]?.node;
}

/** @param {number | null} handle A control or a frame. @param {number} right @param {number} down In screenfuls. */
function scrollPage(handle, right, down) {
  const control = handle === null ? undefined : (listed.get(handle)?.node ?? frameOf(handle));
  if (handle !== null && !control?.isConnected) return JSON.stringify("Gone");
  const pane = scroller(control, right !== 0);
  if (!pane) return JSON.stringify("NoPane");
  actedAt = performance.now();
  watch();
  scrolledPane = pane;
  const [width, height] = [Math.min(pane.clientWidth, innerWidth), Math.min(pane.clientHeight, innerHeight)];
  const [left, above] = [pane.scrollLeft, pane.scrollTop];
  pane.scrollBy({ left: right * width * 0.9, top: down * height * 0.9, behavior: "instant" });
  return JSON.stringify(left === pane.scrollLeft && above === pane.scrollTop ? "Unmoved" : "Done");
}
