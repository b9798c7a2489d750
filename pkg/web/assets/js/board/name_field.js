import { focusSoon, h } from "../lib/dom.js";
import { icon } from "../ui/icon.js";

/**
 * Asks for a lane's name in place. Enter saves and Escape gives up. Leaving
 * the field saves a new name for a lane that has one.
 * @param {object} options
 * @param {string} options.id
 * @param {string} [options.current] the name that it has
 * @param {string} [options.submit] the word on a button that saves
 * @param {import("../ui/action.js").Action} options.action
 * @param {(name: string) => unknown} options.save
 * @param {() => void} options.stop puts the field away
 * @param {string} options.returnTo the id of what has the focus after Escape
 */
export function nameField({ id, current, submit, action, save, stop, returnTo }) {
  const giveUp = () => {
    stop();
    focusSoon(returnTo);
  };
  /** @param {() => void} unchanged */
  const finish = (unchanged) => {
    const name = /** @type {HTMLInputElement} */ (document.getElementById(id)).value.trim();
    if (action.busy) return undefined;
    return name && name !== current ? save(name) : unchanged();
  };
  return h(
    "form.name-field",
    {
      onsubmit: (/** @type {Event} */ event) => {
        event.preventDefault();
        return finish(giveUp);
      },
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (event.key !== "Escape") return;
        event.preventDefault();
        giveUp();
      },
    },
    h("input.input", {
      id,
      "aria-label": "Name of the lane",
      placeholder: "Name the lane",
      autocomplete: "off",
      enterkeyhint: "done",
      oncreate: (/** @type {HTMLInputElement} */ el) => {
        el.value = current ?? "";
        el.focus();
        el.select();
      },
      onblur: () => current && document.activeElement?.id !== id && finish(stop),
    }),
    submit && [
      h("button.btn.primary", submit),
      h("button.icon-btn", { type: "button", "aria-label": "Cancel", onclick: giveUp }, icon("x")),
    ],
  );
}
