import { h, redraw } from "../lib/dom.js";

const SHOWN_MS = 2500;

let message = "";
let serial = 0;
let visible = false;
let timer = 0;

/**
 * Says something to a screen reader.
 * @param {string} text
 */
export function announce(text) {
  message = text;
  serial += 1;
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

/**
 * Where a screen reader hears the messages. A modal dialog silences the page
 * behind it, so it has one of its own. The key has the same words said again.
 * @param {string} [id]
 */
export const announcer = (id) =>
  h("div.visually-hidden", { id, role: "status" }, h("span", { key: serial }, message));

/** The toast is a popover so that it shows above a modal dialog. */
export const announcements = () => [
  announcer("announcer"),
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
