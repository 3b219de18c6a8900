// Line icons, each one path on a grid of 20 by 20.

const CIRCLE = "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15z";
const FRAME = "M4.5 4h11a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-11a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z";

const ICONS = {
  apps: "M4 3.5h4.5V8H4zM11.5 3.5H16V8h-4.5zM4 11.5h4.5V16H4zM11.5 11.5H16V16h-4.5z",
  chat: "M5 4h10a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2H9.5L6 17v-3H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z",
  check: "M4.5 10.5l3.5 3.5 7.5-8",
  chevron: "M8 5.5l4.5 4.5L8 14.5",
  chip: "M6 5h8a1 1 0 0 1 1 1v8a1 1 0 0 1-1 1H6a1 1 0 0 1-1-1V6a1 1 0 0 1 1-1zM8 2.5V5M12 2.5V5M8 15v2.5M12 15v2.5M2.5 8H5M2.5 12H5M15 8h2.5M15 12h2.5",
  clock: `${CIRCLE}M10 6v4.2l2.6 1.6`,
  close: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  code: "M7 6l-4 4 4 4M13 6l4 4-4 4",
  compose:
    "M9 4H5.5a2 2 0 0 0-2 2v8.5a2 2 0 0 0 2 2H14a2 2 0 0 0 2-2V11M8.5 11.5l.5-2.3 6.2-6.2 1.8 1.8-6.2 6.2z",
  computer:
    "M4 4h12a1.5 1.5 0 0 1 1.5 1.5V12a1.5 1.5 0 0 1-1.5 1.5H4A1.5 1.5 0 0 1 2.5 12V5.5A1.5 1.5 0 0 1 4 4zM7 16.5h6M10 13.5v3",
  copy: "M8.5 7h6A1.5 1.5 0 0 1 16 8.5v6a1.5 1.5 0 0 1-1.5 1.5h-6A1.5 1.5 0 0 1 7 14.5v-6A1.5 1.5 0 0 1 8.5 7zM13 4.5A1.5 1.5 0 0 0 11.5 3.5H5A1.5 1.5 0 0 0 3.5 5v6.5A1.5 1.5 0 0 0 4.5 13",
  enlarge: "M11.5 4H16v4.5M16 4l-4.5 4.5M8.5 16H4v-4.5M4 16l4.5-4.5",
  export: "M10 3.5v9M6.5 9.5L10 13l3.5-3.5M4 13.5V16h12v-2.5",
  keyboard: `${FRAME}M6 8v.1M10 8v.1M14 8v.1M6.5 12.5h7`,
  paperclip:
    "M15.5 9.5l-5.7 5.7a3.5 3.5 0 0 1-5-5l6-6a2.3 2.3 0 0 1 3.3 3.3l-5.8 5.8a1.1 1.1 0 0 1-1.6-1.6L12 6.5",
  retry: "M15.5 10a5.5 5.5 0 1 1-1.8-4.1L15.5 7.5M15.5 4v3.5H12",
  ring: CIRCLE,
  shrink: "M16 8.5h-4.5V4M11.5 8.5L16 4M4 11.5h4.5V16M8.5 11.5L4 16",
  eye: "M2 10s2.9-5.3 8-5.3S18 10 18 10s-2.9 5.3-8 5.3S2 10 2 10zM10 7.7a2.3 2.3 0 1 0 0 4.6 2.3 2.3 0 0 0 0-4.6z",
  file: "M6 2.5h5.5L15.5 6.5V16a1.5 1.5 0 0 1-1.5 1.5H6A1.5 1.5 0 0 1 4.5 16V4A1.5 1.5 0 0 1 6 2.5zM11.5 2.5v4h4",
  folder:
    "M4 4h3.7l1.8 2H16a1.5 1.5 0 0 1 1.5 1.5v7A1.5 1.5 0 0 1 16 16H4a1.5 1.5 0 0 1-1.5-1.5v-9A1.5 1.5 0 0 1 4 4z",
  globe: `${CIRCLE}M2.5 10h15M10 2.5c-4 4.5-4 10.5 0 15M10 2.5c4 4.5 4 10.5 0 15`,
  info: `${CIRCLE}M10 9.3v4.2M10 6.5v.1`,
  left: `${FRAME}M7.5 4v12`,
  lock: "M5.5 9h9a1 1 0 0 1 1 1v5.5a1 1 0 0 1-1 1h-9a1 1 0 0 1-1-1V10a1 1 0 0 1 1-1zM7 9V6.5a3 3 0 0 1 6 0V9",
  pencil: "M3.5 16.5l.8-3.5 9.5-9.5 2.7 2.7L7 15.7z",
  pointer: "M6 4l10.5 5.5-4.7 1.7L9.7 16z",
  question: `${CIRCLE}M7.9 8.2a2.1 2.1 0 1 1 3.2 1.8c-.7.4-1.1.8-1.1 1.5M10 13.9v.1`,
  right: `${FRAME}M12.5 4v12`,
  pause: "M7.5 5.5v9M12.5 5.5v9",
  resume: "M7 5l8 5-8 5z",
  search: "M9 3.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM13 13l3.8 3.8",
  send: "M10 15.5v-11M5.5 9L10 4.5 14.5 9",
  shield: "M10 2.7l6 2.2v4.6c0 3.8-2.6 6.4-6 7.8-3.4-1.4-6-4-6-7.8V4.9zM7.5 9.8l1.8 1.8 3.3-3.6",
  sliders:
    "M3 6.5h7M14 6.5h3M3 13.5h3M10 13.5h7M12 4.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM8 11.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  stop: "M6.5 6.5h7v7h-7z",
  trash: "M3.5 5.5h13M8 5.5v-2h4v2M5.2 5.5l.7 11h8.2l.7-11",
  warning: "M10 3l7.8 13.5H2.2zM10 8.2v3.8M10 14.2v.1",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(namespace, tag));
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

function spinner() {
  return h("span", { class: "spinner" });
}
