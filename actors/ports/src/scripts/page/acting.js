// What every act shares: finding its control, and keeping it from doing more than was judged.
/* exported act, refusedFields, beginAct, guard, endAct, dropAct, release */

/** @type {object | undefined} */
let otherScheme;
// The engine refuses these too, but may put an error page in this one's place.
/** @type {{navigation?: EventTarget}} */ (globalThis).navigation?.addEventListener("navigate", (event) => {
  const { url } = /** @type {Event & {destination: {url: string}}} */ (event).destination;
  if (/^(?:https?|blob|about):/.test(url)) return;
  event.preventDefault();
  otherScheme = { OtherScheme: url.slice(0, 200).toWellFormed() };
});

/** The latest act. It spans several calls when the engine sends its input. @type {Act | undefined} */
let act;
/** The listed fields that failed validation because of it. @type {Set<EventTarget | null>} */
const refusedFields = new Set();
/** Submits the form that it set off. */
let resubmit = () => {};

/** Starts an act on a control of the latest reading, unless that has changed since.
 * @param {number} handle @param {string | null} address @param {boolean} maySubmit */
function beginAct(handle, address, maySubmit) {
  dropAct();
  const node = listed.get(handle)?.node;
  if (!node?.isConnected || addressOf(node) !== address) return undefined;
  // There is one tab, and a form's data would not survive being moved to it from another.
  for (const each of [node, ...document.querySelectorAll("form[target], base[target], [formtarget]")]) {
    for (const name of ["target", "formtarget"]) {
      if (attribute(each, name) !== "_blank") continue;
      if (window === top) each.removeAttribute(name);
      else if (!(each instanceof HTMLAnchorElement)) each.setAttribute(name, "_self");
    }
  }
  node.scrollIntoView({ block: "nearest", behavior: "instant" });
  const root = node.getRootNode();
  watch(root);
  actedAt = performance.now();
  /** @type {Act} */
  const begun = { node, target: node, listeners: new AbortController(), arrived: new Set(), hasStrayed: false };
  // A script may send a form with no navigation to vet, so an unexpected one is held before it hears of it.
  /** @param {Event} event */
  const hold = (event) => {
    const [form, button] = [event.target, /** @type {SubmitEvent} */ (event).submitter ?? null];
    if (maySubmit || !(form instanceof HTMLFormElement)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const { action, post } = destinationOf(form, button);
    const url = [action, location.href, document.baseURI].find((it) => it.startsWith("http")) ?? "";
    begun.held = { Submits: { url, submits: true, post, resolves_private: false } };
    resubmit = () => HTMLFormElement.prototype.requestSubmit.call(form, button);
  };
  /** @param {Event} event */
  const noteRefusal = ({ target }) => listed.has(handles.get(/** @type {Element} */ (target)) ?? 0) && refusedFields.add(target);
  for (const place of [window, root]) {
    place.addEventListener("submit", hold, { capture: true, signal: begun.listeners.signal });
    place.addEventListener("invalid", noteRefusal, { capture: true, signal: begun.listeners.signal });
  }
  refusedFields.clear();
  otherScheme = undefined;
  return (act = begun);
}

/** Real input goes wherever the pointer or the focus is by then. This swallows all that misses the control.
 * @param {Act} begun @param {string[]} names @param {(event: Event) => boolean} isMeant */
function guard(begun, names, isMeant) {
  /** @param {Event} event */
  const check = (event) => {
    if (!event.isTrusted || begun.isUnguarded) return;
    begun.hasStrayed ||= !isMeant(event);
    if (!begun.hasStrayed) return void begun.arrived.add(event.type);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const name of names) addEventListener(name, check, { capture: true, signal: begun.listeners.signal });
}

const dropAct = () => act?.listeners.abort();

/** How the act went, as Rust's `Acted`. @param {object | string | void} [refusal] */
function endAct(refusal) {
  dropAct();
  return JSON.stringify(refusal ?? otherScheme ?? act?.held ?? "Done");
}

function release() {
  actedAt = performance.now();
  watch();
  resubmit();
  return JSON.stringify("Done");
}
