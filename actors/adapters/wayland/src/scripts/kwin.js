// Runs inside KWin, which tells only its own scripts of windows. A script can't be called, so this one calls Ploy, and
// each reply is its next order. With none for a while it unloads itself.

const IDLE_LIMIT = 20000;
const isOld = !workspace.windowList;

/** @param {Area} area */
function whole(area) {
  const round = Math.round;
  return { x: round(area.x), y: round(area.y), width: round(area.width), height: round(area.height) };
}

/** As much of its UUID as a number holds. @param {Record<string, any>} window */
function idOf(window) {
  return parseInt(String(window.internalId).replace(/[{}-]/g, "").slice(0, 12), 16);
}

/** The topmost first. @returns {Record<string, any>[]} */
function windows() {
  const all = Array.from(isOld ? workspace.clientList() : workspace.windowList());
  return all.filter((it) => !it.desktopWindow && !it.deleted).sort((a, b) => b.stackingOrder - a.stackingOrder);
}

/** @param {Record<string, any>} window */
function isHidden(window) {
  const isHere = isOld ? window.desktop === workspace.currentDesktop : window.desktops.includes(workspace.currentDesktop);
  return window.minimized || window.hidden === true || !(window.onAllDesktops || isHere);
}

/** Panels, menus and notifications are not. @param {Record<string, any>} window */
function isAnApps(window) {
  return (window.normalWindow || window.dialog || window.utility) && !window.popupWindow && window.resourceClass;
}

/** Without the app's own shadow, or KWin's border. @param {Record<string, any>} window */
function inside({ frameGeometry, bufferGeometry }) {
  return frameGeometry.height < bufferGeometry.height ? frameGeometry : bufferGeometry;
}

/** @returns {Area[]} */
function screens() {
  if (!isOld) return Array.from(workspace.screens, (it) => it.geometry);
  return Array.from({ length: workspace.numScreens }, (_, at) =>
    workspace.clientArea(KWin.ScreenArea, at, workspace.currentDesktop),
  );
}

function layout() {
  const all = windows();
  return {
    surfaces: all.filter(isAnApps).map((it) => ({
      id: idOf(it),
      title: it.caption,
      app_id: String(it.resourceClass),
      pid: Math.max(it.pid, 0),
      area: whole(it.clientGeometry || inside(it)),
      border: whole(it.frameGeometry),
      is_active: it.active,
      is_hidden: isHidden(it),
      is_floating: true,
    })),
    overlays: all.filter((it) => !isAnApps(it) && !isHidden(it)).map((it) => [Math.max(it.pid, 0), whole(it.frameGeometry)]),
    screens: screens().map((it, at) => [String(at), whole(it)]),
    area: whole(workspace.virtualScreenGeometry),
    pointer: { x: Math.round(workspace.cursorPos.x), y: Math.round(workspace.cursorPos.y) },
  };
}

/** @param {Verb} verb @param {Record<string, any>} window */
function obey(verb, window) {
  if (verb === "activate") workspace[isOld ? "activeClient" : "activeWindow"] = window;
  else if (verb === "close") window.closeWindow();
  else if (verb === "minimise") window.minimized = true;
  else if (verb === "maximise" && window.active) workspace.slotWindowMaximize();
  else if (verb === "fullscreen") window.fullScreen = !window.fullScreen;
}

const idle = new QTimer();
idle.interval = IDLE_LIMIT;
idle.timeout.connect(() => callDBus("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting", "unloadScript", SCRIPT));

/** @param {Verb} verb @param {string} id */
function serve(verb, id) {
  idle.start();
  let answer;
  try {
    const window = windows().find((it) => String(idOf(it)) === id);
    if (window) obey(verb, window);
    answer = JSON.stringify(layout());
  } catch (error) {
    // Ploy would otherwise wait for it.
    answer = String(error);
  }
  callDBus(PLOY, "/", "app.ploy.Windows", "Next", SCRIPT, answer, serve);
}

serve("look", "");
