// Tells what password and card fields hold before a page can put it in an address. By then it can't be asked.
/* exported watchSecrets */

/** @param {(values: string) => void} tell */
function watchSecrets(tell) {
  /** @param {MutationRecord[]} changes */
  const noteShown = (changes) => {
    for (const { target, oldValue } of changes) {
      if (target instanceof HTMLInputElement && oldValue?.toLowerCase() === "password") secretFields.passwords.add(target);
    }
  };
  const types = new MutationObserver(noteShown);
  types.observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

  let told = JSON.stringify({ passwords: [], cards: [] });
  /** @param {Event & {sourceElement?: Element}} event */
  const report = ({ sourceElement }) => {
    noteShown(types.takeRecords());
    const root = sourceElement?.getRootNode();
    const values = JSON.stringify(root instanceof ShadowRoot ? secretValues(root) : secretValues());
    if (values !== told) tell((told = values));
  };
  for (const name of ["DOMContentLoaded", "submit", "formdata"]) addEventListener(name, report, true);
  // After the page's own listeners, for an engine that doesn't tell of a script's navigation.
  for (const name of ["click", "load"]) addEventListener(name, report);
  /** @type {{navigation?: EventTarget}} */ (globalThis).navigation?.addEventListener("navigate", report);
}
