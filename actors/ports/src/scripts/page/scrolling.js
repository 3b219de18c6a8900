// Scrolls the page, or the pane that stands in for it.
/* exported scrolledPane, scrollPage */

/** @returns {Element} What scrolls: the page, or else the pane in its middle. */
function scroller() {
  const page = document.scrollingElement ?? rootElement();
  if (page.scrollHeight > innerHeight + 1 || page.scrollWidth > innerWidth + 1) return page;
  for (let node = document.elementFromPoint(innerWidth / 2, innerHeight / 2); node; node = node.parentElement) {
    if (node.scrollHeight > node.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(node).overflowY)) return node;
  }
  return page;
}
let scrolledPane = document.scrollingElement;

/** @param {number} right @param {number} down In screenfuls. */
function scrollPage(right, down) {
  actedAt = performance.now();
  watch();
  scrolledPane = scroller();
  const [width, height] = [Math.min(scrolledPane.clientWidth, innerWidth), Math.min(scrolledPane.clientHeight, innerHeight)];
  scrolledPane.scrollBy({ left: right * width * 0.9, top: down * height * 0.9, behavior: "instant" });
  return JSON.stringify("Done");
}
