/**
 * Lets j and k, and on a row the arrow keys too, move through a view's rows.
 * @param {KeyboardEvent} event
 */
function stepThroughRows(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  if (target.closest("dialog, input, textarea, select")) return;
  const rows = /** @type {HTMLElement[]} */ ([
    ...document.querySelectorAll(".page-scroll a:is(.row, .car-body)[href]"),
  ]);
  const at = rows.indexOf(target);
  const step = { j: 1, k: -1, ...(at >= 0 && { ArrowDown: 1, ArrowUp: -1 }) }[event.key];
  if (!step || rows.length === 0) return;
  event.preventDefault();
  rows[at + step]?.focus();
}

/** The keys work for as long as an element with these props is drawn. */
export const rowKeys = {
  oncreate: () => document.addEventListener("keydown", stepThroughRows),
  onremove: () => document.removeEventListener("keydown", stepThroughRows),
};
