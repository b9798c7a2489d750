import { focusSoon, h, redraw } from "../lib/dom.js";
import { icon } from "./icon.js";

/** @import { Child, Props } from "../lib/dom.js" */

const MARGIN = 8;

/** The id of the button whose popover is open. @type {string | null} */
let openId = null;

export function closePopover() {
  if (openId) focusSoon(openId);
  openId = null;
}

document.addEventListener("pointerdown", (event) => {
  if (!openId || /** @type {Element} */ (event.target).closest(`.popover, #${openId}`)) return;
  openId = null;
  redraw();
});

// A panel follows its button.
for (const type of ["scroll", "resize"]) {
  addEventListener(
    type,
    (event) => {
      const within = event.target instanceof Element && event.target.matches(".popover");
      if (!within && document.querySelector(".popover")) redraw();
    },
    { capture: true },
  );
}

/**
 * A button and, while it is open, the panel under it.
 * @param {{id: string, label: string, button: string, face: Child, onopen?: () => void}} options
 *   button is a selector for h, and face its content
 * @param {() => Child} content
 */
export function popover({ id, label, button, face, onopen }, content) {
  const open = openId === id;
  const toggle = () => {
    openId = open ? null : id;
    if (!open) onopen?.();
  };
  return [
    h(
      button,
      { id, type: "button", "aria-label": label, "aria-expanded": open, onclick: toggle },
      face,
    ),
    open &&
      h(
        "div.popover",
        {
          popover: "manual",
          role: "dialog",
          "aria-label": label,
          tabindex: -1,
          onupdate: (/** @type {HTMLElement} */ el) => show(el, id),
          // It may go with its dialog or its view, and must not come back with them.
          onremove: () => {
            if (openId === id) openId = null;
          },
          onkeydown: handleKey,
        },
        content(),
      ),
  ];
}

/**
 * @param {{label: Child, icon?: import("./icon.js").IconName} & Props} options
 * @param {() => unknown} choose
 */
export function menuItem({ label, icon: name, stayOpen, ...props }, choose) {
  const onclick = () => {
    if (!stayOpen) closePopover();
    return choose();
  };
  return h("button.menu-item", { ...props, type: "button", onclick }, name && icon(name), label);
}

/** @param {Element} panel */
const controlsOf = (panel) =>
  /** @type {HTMLElement[]} */ ([...panel.querySelectorAll(":is(button, input):not(:disabled)")]);

/**
 * @param {HTMLElement} panel
 * @param {string} buttonId
 */
function show(panel, buttonId) {
  if (!panel.matches(":popover-open")) panel.showPopover();
  const anchor = document.getElementById(buttonId)?.getBoundingClientRect();
  if (anchor) place(panel, anchor);
  if (!panel.contains(document.activeElement)) (controlsOf(panel)[0] ?? panel).focus();
}

/**
 * Puts a floating panel under its anchor, or above where there is more room.
 * @param {HTMLElement} panel
 * @param {DOMRect} anchor
 */
export function place(panel, anchor) {
  const below = (visualViewport?.height ?? innerHeight) - anchor.bottom - 2 * MARGIN;
  const above = anchor.top - 2 * MARGIN;
  const under = below >= Math.min(panel.scrollHeight, above);
  panel.style.maxHeight = `${Math.min(360, under ? below : above)}px`;
  const left = Math.min(anchor.left, innerWidth - panel.offsetWidth - MARGIN);
  panel.style.left = `${Math.max(MARGIN, left)}px`;
  panel.style.top = `${under ? anchor.bottom + 4 : anchor.top - panel.offsetHeight - 4}px`;
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  const controls = controlsOf(/** @type {Element} */ (event.currentTarget));
  const step = { ArrowDown: 1, ArrowUp: -1, Tab: event.shiftKey ? -1 : 1 }[event.key];
  if (event.key === "Escape") closePopover();
  else if (!step) return;
  else {
    const at = controls.indexOf(/** @type {HTMLElement} */ (document.activeElement));
    controls.at((at + step) % controls.length)?.focus();
  }
  event.preventDefault();
  event.stopPropagation();
}
