// Runs as each document starts, in Ploy's isolated world, which alone has the message handler.
(() => {
  // The clipboard is the person's.
  for (const name of ["copy", "cut"]) {
    const refuse = (/** @type {Event} */ event) => {
      event.stopImmediatePropagation();
      event.preventDefault();
    };
    addEventListener(name, refuse, true);
  }
  if (window !== top) return;

  /** @param {unknown} note A `Note` of tab.rs. */
  const tell = (note) => Reflect.get(window, "webkit").messageHandlers.ploy.postMessage(JSON.stringify(note));

  document.addEventListener("ploy-fetching", (event) => {
    const count = /** @type {CustomEvent} */ (event).detail;
    if (Number.isInteger(count)) tell({ Fetching: count });
  });

  // An app isn't told how many bytes have come, so a document that takes long is measured as it grows.
  let size = 0;
  const measuring = setInterval(() => {
    const grown = Math.max(new XMLSerializer().serializeToString(document).length - size, 0);
    size += grown;
    tell({ Received: grown });
  }, 1000);
  const parsed = () => {
    clearInterval(measuring);
    tell("Parsed");
  };
  addEventListener("DOMContentLoaded", parsed, { capture: true, once: true });
})();
