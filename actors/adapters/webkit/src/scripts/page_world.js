// Runs before a page's own scripts, in their world, to make up for what WebKit doesn't offer an app.
// The page can tamper with all of it, so no vetting rests on it.
(() => {
  // An app can't end a page's script. A loop of dialogs is ended by an exception instead.
  const MAX_DIALOGS_AT_ONCE = 5;
  const later = setTimeout.bind(window);
  let dialogs = 0;
  for (const name of /** @type {const} */ (["alert", "confirm", "prompt"])) {
    const apply = (/** @type {Function} */ show, /** @type {unknown} */ self, /** @type {unknown[]} */ words) => {
      if (!dialogs++) later(() => (dialogs = 0));
      if (dialogs > MAX_DIALOGS_AT_ONCE) throw new Error("Too many dialogs");
      return Reflect.apply(show, self, words);
    };
    Reflect.set(window, name, new Proxy(window[name], { apply }));
  }

  // Ploy's clicks count as the person's, which would open their clipboard and share sheet to the page.
  for (const name of ["clipboard", "share", "canShare"]) Reflect.deleteProperty(Navigator.prototype, name);

  // These connect to any address, past the list of blocked loads.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) Reflect.deleteProperty(window, name);

  // An app isn't told of a page's requests for data.
  let fetching = 0;
  const count = (/** @type {number} */ change) =>
    document.dispatchEvent(new CustomEvent("ploy-fetching", { detail: (fetching += change) }));
  const ended = () => count(-1);
  window.fetch = new Proxy(fetch, {
    apply(start, self, request) {
      /** @type {Promise<Response>} */
      const response = Reflect.apply(start, self, request);
      count(1);
      return response.finally(ended);
    },
  });
  XMLHttpRequest.prototype.send = new Proxy(XMLHttpRequest.prototype.send, {
    apply(send, /** @type {XMLHttpRequest} */ request, body) {
      Reflect.apply(send, request, body);
      // A synchronous one is over already.
      if (request.readyState === XMLHttpRequest.DONE) return;
      count(1);
      request.addEventListener("loadend", ended, { once: true });
    },
  });
})();
