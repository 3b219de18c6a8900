// The extension's entry before GNOME 45, whose loader takes no modules.

// eslint-disable-next-line no-unused-vars
function init(/** @type {{ dir: { get_uri(): string } }} */ { dir }) {
  const module = import(`${dir.get_uri()}/gnome.js`);
  /** @type {Promise<() => void> | undefined} */
  let serving;
  return {
    enable() {
      serving = module.then(({ serve }) => serve(imports.ui.main));
    },
    disable() {
      serving?.then((end) => end());
    },
  };
}
