// Tells when a page has finished drawing itself.
/* exported LOADING, pause, noteChange, watch, change, actedAt, timeOwed, patience */

const LOADING = /^(?:loading|please wait|a carregar|carregando|aguard[ea])\b.{0,30}$/im;

let lastChange = 0;
let hasChanged = false;
let onChange = () => {};
function noteChange() {
  [lastChange, hasChanged] = [performance.now(), true];
  onChange();
}
const watcher = new MutationObserver(noteChange);
addEventListener("load", noteChange);

/** Counts changes from now on. @param {Node[]} roots */
function watch(...roots) {
  watcher.takeRecords();
  hasChanged = false;
  for (const root of [document, ...roots]) {
    watcher.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  }
}

/** Under a `sandbox` policy no script runs, so nothing will change, and no timer fires here either. */
const isScriptless = matchMedia("(scripting: none)").matches;

/** @param {number} time In ms. @param {boolean} [orChange] */
const pause = (time, orChange) =>
  new Promise((resolve) => {
    if (isScriptless || !time) return resolve(null);
    setTimeout(resolve, time);
    if (orChange) onChange = () => resolve(null);
  });

/** Waits up to `limit` ms for the page to change, and then briefly for it to be still.
 * @param {number} limit */
async function change(limit) {
  const STILL = 50;
  if (!hasChanged) await pause(limit, true);
  const end = performance.now() + 500;
  while (hasChanged && !isScriptless && performance.now() < Math.min(end, lastChange + STILL)) await pause(STILL);
  return JSON.stringify(hasChanged);
}

/** When the last act was done. Loading counts as the first. */
let actedAt = 0;

/** How many ms are left of the timers that the last act set, or that loading did on a page with little text.
 * @param {string} text */
function timeOwed(text) {
  const [SLACK, LIMIT] = [40, 2_100];
  if (!actedAt && text.length > 1_500) return 0;
  const [loading] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const until = (actedAt || loading?.loadEventEnd || loading?.domContentLoadedEventEnd || 0) + 100;
  let due = 0;
  /** @param {Event} event */
  const note = (event) => {
    for (const [set, end] of JSON.parse(/** @type {CustomEvent} */ (event).detail)) {
      if (set >= actedAt && set <= until && end > due) due = end + SLACK;
    }
  };
  addEventListener("ploy-timers", note);
  dispatchEvent(new Event("ploy-which-timers"));
  removeEventListener("ploy-timers", note);
  return Math.max(Math.min(due, until + LIMIT) - performance.now(), 0) || 0;
}

/** How many ms are worth waiting for the page to draw itself.
 * @param {string} text @param {boolean} hasDrawn It has changed since it loaded. @param {boolean} isVeiled */
function patience(text, hasDrawn, isVeiled) {
  const refresh = parseFloat(document.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content") ?? "");
  if (refresh <= 3) return refresh * 1000 + 2000;
  if (isLeaving() || document.readyState === "loading" && window !== top) return 3000;
  if (awaitsFrame()) return text.length > 1_500 ? 300 : 3000;
  if (isScriptless || !document.querySelector("script, body[onload]")) return 0;
  // Its text is all there, and requests and timers are waited for anyway.
  if (isVeiled && document.readyState === "complete") return 300;
  if (!text || LOADING.test(text) || document.querySelector("[aria-busy=true]")) return 4000;
  // Some pages draw only once all their pictures are in.
  if (document.readyState !== "complete" && text.length <= 500) return 2000;
  if (hasDrawn || text.length > 500) return 0;
  return document.querySelector(":is(div, main, section, ul, tbody, p, span)[id]:empty") ? 500 : 0;
}
