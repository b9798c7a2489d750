import { h } from "../lib/dom.js";
import { announcer } from "./announce.js";
import { icon } from "./icon.js";

/** @import { Child } from "../lib/dom.js" */

/**
 * A modal dialog, open for as long as it is rendered. onclose is the person
 * asking to leave it.
 * @param {{label: string, head?: Child, onclose: () => unknown, props?: import("../lib/dom.js").Props}} options
 * @param {...Child} content
 */
export function dialog({ label, head, onclose, props }, ...content) {
  return h(
    "dialog.dialog",
    {
      ...props,
      "aria-label": label,
      tabindex: -1,
      oncreate: (/** @type {HTMLDialogElement} */ el) => {
        el.showModal();
        el.focus();
      },
      onremove: (/** @type {HTMLDialogElement} */ el) => el.close(),
      oncancel: (/** @type {Event} */ event) => {
        // A file chooser's "cancel" bubbles up to here too.
        if (event.target !== event.currentTarget) return;
        event.preventDefault();
        return onclose();
      },
      // Browsers close a dialog on a second Escape whatever the page says.
      onclose: (/** @type {any} */ { target }) => target.isConnected && target.showModal(),
      onmousedown: (/** @type {Event} */ event) => {
        if (event.target === event.currentTarget) return onclose();
      },
    },
    h(
      "header.dialog-head",
      head ?? h("h2", label),
      h("button.icon-btn.dialog-close", { "aria-label": "Close", onclick: onclose }, icon("x")),
    ),
    h("div.dialog-body", content),
    announcer(),
  );
}
