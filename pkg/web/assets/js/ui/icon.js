import { h } from "../lib/dom.js";

const RING = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2z";

/** Strokes on a 16 by 16 grid. */
const PATHS = {
  alert: `${RING}M8 5v3.5M8 11h.01`,
  arrow: "M3 8h10M9 4l4 4-4 4",
  back: "M10 3 5 8l5 5",
  board: "M2.5 2.5h4.2v11H2.5zM9.3 2.5h4.2v7H9.3z",
  branch:
    "M4.5 2v8.5M4.5 10.5a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4zM11.5 2.5a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4zM11.5 6c0 3-4 2.5-6.5 4.4",
  check: "M3 8.5l3.2 3.2L13 4.8",
  chevron: "M6 3.5 10.5 8 6 12.5",
  clip: "M13 7.5l-5 5a3.2 3.2 0 0 1-4.5-4.5l5.2-5.2a2.1 2.1 0 0 1 3 3L6.6 10.9a1 1 0 0 1-1.5-1.4L9.5 5",
  clock: `${RING}M8 4.8V8l2.2 1.4`,
  comment: "M2.5 3h11v8H8l-3 2.5V11H2.5z",
  conflict: "M9 1.8 3.5 9h4L7 14.2 12.5 7h-4z",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  diff: "M8 2.5v7M4.5 6h7M4.5 13h7",
  done: `${RING}M5.5 8.2l1.8 1.8 3.2-3.6`,
  down: "M3.5 6 8 10.5 12.5 6",
  edit: "M2.5 13.5l.7-3L11 2.7 13.3 5l-7.8 7.8z",
  file: "M3.5 2H9l3.5 3.5V14h-9zM9 2v3.5h3.5",
  filter: "M2.5 4.5h11M4.5 8h7M6.5 11.5h3",
  folder: "M2 3.5h4L7.5 5H14v7.5H2z",
  grip: "M6 4h.01M10 4h.01M6 8h.01M10 8h.01M6 12h.01M10 12h.01",
  hourglass: "M4 2h8M4 14h8M5 2v2.5L8 8l-3 3.5V14M11 2v2.5L8 8l3 3.5V14",
  inbox: "M2 9l2-6h8l2 6v4H2zM2 9h3.5l1 1.7h3l1-1.7H14",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
  more: "M3.5 8h.01M8 8h.01M12.5 8h.01",
  play: "M5 3v10l8-5z",
  plus: "M8 3v10M3 8h10",
  question: `${RING}M6.3 6.5A1.7 1.7 0 1 1 8 8.2v.6M8 11.2h.01`,
  refresh: "M13 8a5 5 0 1 1-1.6-3.7L13 5.8M13 2.5v3.3H9.7",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.3 10.3l3.2 3.2",
  tasks: "M2.3 4.3l1.3 1.3L6 3M2.3 11.3l1.3 1.3L6 10M8.5 4.5h5.2M8.5 11.5h5.2",
  terminal: "M3 4.5 6.5 8 3 11.5M8.5 12H13",
  top: "M3.5 3.5h9M3.5 12 8 7.5l4.5 4.5",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
  tree: "M8 14V3M8 11 4 7.5V5.5M8 8.5l4-3V4",
  up: "M3.5 10 8 5.5l4.5 4.5",
  x: "M4 4l8 8M12 4l-8 8",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  h(
    "svg.icon",
    { class: `icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": true },
    h("path", { d: PATHS[name] }),
  );
