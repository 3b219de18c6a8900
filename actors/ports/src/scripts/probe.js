// Does what an isolated world can't: notes which elements take clicks or watch the pointer and which short
// timers are set, and breaks loops of dialogs. It runs in the page's own world, before the page's scripts.
// A page that fools it gains an entry in the list or a bounded wait, and nothing else.

(() => {
  /** The events of interest, by the one that tells who listens for them. */
  const KINDS = {
    "ploy-listens": ["click", "mousedown", "mouseup", "pointerdown", "pointerup"],
    "ploy-hovers": ["mouseenter", "mouseover", "pointerenter", "pointerover"],
  };
  /** @type {Map<string, (target: unknown) => void>} */
  const notes = new Map();
  for (const [answer, names] of Object.entries(KINDS)) {
    /** @type {WeakSet<Element>} */
    const known = new WeakSet();
    /** @type {WeakRef<Element>[]} */
    let listening = [];
    /** @param {unknown} target */
    const note = (target) => {
      if (!(target instanceof Element) || known.has(target)) return;
      known.add(target);
      listening.push(new WeakRef(target));
    };
    // Events are what the two worlds share.
    addEventListener(`${answer}?`, () => {
      listening = listening.filter((reference) => reference.deref());
      for (const reference of listening) reference.deref()?.dispatchEvent(new Event(answer, { composed: true }));
    });
    for (const name of names) notes.set(name, note);
  }

  EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
    apply(add, target, values) {
      notes.get(values[0])?.(target);
      return Reflect.apply(add, target, values);
    },
  });
  for (const [name, note] of notes) {
    const set = Object.getOwnPropertyDescriptor(HTMLElement.prototype, `on${name}`)?.set;
    if (!set) continue;
    Object.defineProperty(HTMLElement.prototype, `on${name}`, {
      set(handler) {
        if (handler) note(this);
        set.call(this, handler);
      },
    });
  }

  const MAX_DIALOGS_IN_A_ROW = 4;
  let dialogs = 0;
  for (const name of /** @type {const} */ (["alert", "confirm", "prompt"])) {
    Reflect.set(window, name, new Proxy(window[name], {
      apply(show, _, values) {
        if (dialogs === 0) queueMicrotask(() => (dialogs = 0));
        if (++dialogs > MAX_DIALOGS_IN_A_ROW) throw new Error("Too many dialogs");
        return Reflect.apply(show, window, values);
      },
    }));
  }

  const LONGEST_TIMER = 2_000;
  /** When each timer was set, and when it is due. @type {Map<number, [number, number]>} */
  const timers = new Map();
  const now = performance.now.bind(performance);
  window.setTimeout = new Proxy(setTimeout, {
    apply(set, _, values) {
      const id = Reflect.apply(set, window, values);
      if (timers.size > 500) timers.delete(timers.keys().next().value ?? 0);
      if (values[1] > 0 && values[1] <= LONGEST_TIMER) timers.set(id, [now(), now() + Number(values[1])]);
      return id;
    },
  });
  window.clearTimeout = new Proxy(clearTimeout, {
    apply(clear, _, values) {
      timers.delete(values[0]);
      return Reflect.apply(clear, window, values);
    },
  });
  addEventListener("ploy-which-timers", () => {
    dispatchEvent(new CustomEvent("ploy-timers", { detail: JSON.stringify([...timers.values()]) }));
  });
})();
