// Runs inside GNOME Shell, which tells only its own extensions of windows. It sends no input and reads no pixels: those
// stay behind the desktop's portals.

import Gio from "gi://Gio";
import Meta from "gi://Meta";

const INTERFACE = `<node><interface name="app.ploy.Windows"><method name="Ask">
  <arg type="s" direction="in" name="verb"/><arg type="s" direction="in" name="id"/><arg type="s" direction="out"/>
</method></interface></node>`;
const { NORMAL, DIALOG, MODAL_DIALOG, UTILITY, DESKTOP } = Meta.WindowType;

/** @typedef {Record<string, any>} Part A window, or the Shell's main module. */

/** @param {Area} area */
const plain = ({ x, y, width, height }) => ({ x, y, width, height });

/** The topmost first. @returns {Part[]} */
function windows() {
  const all = global.get_window_actors().map((/** @type {Part} */ it) => it.meta_window);
  return all.filter((/** @type {Part} */ it) => it && it.window_type !== DESKTOP).reverse();
}

/** @param {Part} window */
const isHidden = (window) => window.minimized || !window.located_on_workspace(global.workspace_manager.get_active_workspace());

/** Menus and tooltips are not. @param {Part} window */
const isAnApps = (window) => [NORMAL, DIALOG, MODAL_DIALOG, UTILITY].includes(window.window_type);

/** What the Shell itself draws over the windows. @param {Part} main @param {Area} screen @returns {Area[]} */
function ownParts(main, screen) {
  if (main.modalCount > 0 || main.overview.visible) return [screen];
  const shown = [main.panel, main.messageTray._banner].filter((it) => it?.mapped);
  return shown.map((it) => {
    // What is yet to be laid out has no numbers.
    const numbers = [...it.get_transformed_position(), ...it.get_transformed_size()];
    const [x, y, width, height] = numbers.map((number) => Math.round(number) || 0);
    return { x, y, width, height };
  });
}

/** @param {Part} main */
function layout(main) {
  const [all, display] = [windows(), global.display];
  const [[width, height], [x, y]] = [display.get_size(), global.get_pointer()];
  const area = { x: 0, y: 0, width, height };
  const others = all.filter((it) => !isAnApps(it) && !isHidden(it));
  return {
    surfaces: all.filter(isAnApps).map((it) => ({
      id: it.get_id(),
      title: it.get_title() ?? "",
      app_id: it.get_wm_class() ?? "",
      pid: Math.max(it.get_pid(), 0),
      area: plain(it.decorated ? it.frame_rect_to_client_rect(it.get_frame_rect()) : it.get_frame_rect()),
      border: plain(it.get_frame_rect()),
      // The overview, the Shell's dialogs and the lock screen take the keys.
      is_active: it.has_focus() && main.modalCount === 0,
      is_hidden: isHidden(it),
      is_floating: true,
    })),
    overlays: [
      ...others.map((it) => [Math.max(it.get_pid(), 0), plain(it.get_frame_rect())]),
      ...ownParts(main, area).map((it) => [0, it]),
    ],
    screens: Array.from({ length: display.get_n_monitors() }, (_, at) => [String(at), plain(display.get_monitor_geometry(at))]),
    area,
    pointer: { x, y },
  };
}

/** @param {Verb} verb @param {Part} window @param {Part} main */
function obey(verb, window, main) {
  const time = global.display.get_current_time_roundtrip();
  // From GNOME 49 there are no flags.
  const both = window.is_maximized ? [] : [Meta.MaximizeFlags.BOTH];
  if (verb === "activate") main.activateWindow(window, time);
  else if (verb === "close") window.delete(time);
  else if (verb === "minimise") window.minimize();
  else if (verb === "maximise") window[window.maximized_vertically ? "unmaximize" : "maximize"](...both);
  else if (verb === "fullscreen") window[window.is_fullscreen() ? "unmake_fullscreen" : "make_fullscreen"]();
}

/** Starts answering, and gives what ends that. @param {Part} main @returns {() => void} */
export function serve(main) {
  const object = Gio.DBusExportedObject.wrapJSObject(INTERFACE, {
    /** @param {Verb} verb @param {string} id */
    Ask(verb, id) {
      const window = windows().find((it) => String(it.get_id()) === id);
      if (window) obey(verb, window, main);
      return JSON.stringify(layout(main));
    },
  });
  object.export(Gio.DBus.session, "/app/ploy/Windows");
  return () => object.unexport();
}
