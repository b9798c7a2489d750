// Keys that work anywhere on the board, outside a field, a menu or a dialog.

/** @type {Record<string, string | undefined>} */
const BUTTONS = { "/": "#find-todo", n: "[id^=add-todo-]" };

addEventListener("keydown", (event) => {
  const button = BUTTONS[event.key];
  const target = /** @type {Element} */ (event.target);
  if (!button || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input, textarea") || document.querySelector("dialog, .popover")) return;
  /** @type {HTMLElement | null} */
  const meant = target.closest(".column")?.querySelector(button) ?? document.querySelector(button);
  if (!meant) return;
  event.preventDefault();
  meant.click();
});
