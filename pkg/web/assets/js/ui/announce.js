import { h, redraw } from "../lib/dom.js";

const SHOWN_MS = 2500;

let message = "";
let visible = false;
let timer = 0;

/**
 * Says something to a screen reader.
 * @param {string} text
 */
export function announce(text) {
  message = text;
  visible = false;
  redraw();
}

/**
 * Says something to everyone, briefly.
 * @param {string} text
 */
export function toast(text) {
  announce(text);
  visible = true;
  clearTimeout(timer);
  timer = setTimeout(() => announce(""), SHOWN_MS);
}

/** The toast is a popover so that it shows above a modal dialog. */
export const announcements = () => [
  h("div.visually-hidden", { id: "announcer", role: "status" }, message),
  visible &&
    h(
      "div.toast",
      {
        key: message,
        popover: "manual",
        "aria-hidden": true,
        oncreate: (/** @type {HTMLElement} */ el) => el.showPopover(),
      },
      message,
    ),
];
