// The files and directories that are offered after an @.

import { send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../ui/icon.js";
import { place } from "../ui/popover.js";

/**
 * @typedef {object} Offer
 * @property {HTMLTextAreaElement} field
 * @property {number} start where the path begins, just after the @
 * @property {string[]} paths a directory's ends in /
 * @property {number} selected
 * @property {Promise<void>} [loading] until the paths for what was typed last have come
 */

/** @type {Offer | undefined} */
let offer;

/** As in a shell, typing goes on after the quote that closes a directory. */
const BEING_TYPED = /(?:^|[\s([`"'])@("[^\s"][^"\n]*(?:\/"\S*)?|[^\s"]*)$/;
/** What the backlog would take for the sentence around a path that has no quotes. */
const NEEDS_QUOTES = /[\s:`]|[.,;!?)\]'*]\/?$/;

export function closeCompletion() {
  offer = undefined;
}

/** @param {HTMLTextAreaElement} field one that has just been typed in */
export function complete(field) {
  const typed = BEING_TYPED.exec(field.value.slice(0, field.selectionStart).slice(-500))?.[1];
  if (typed === undefined) return closeCompletion();
  const start = field.selectionStart - typed.length;
  const query = typed.replaceAll('"', "");
  /** @type {Offer} */
  const next = { field, start, paths: offer?.paths ?? [], selected: 0 };
  offer = next;
  next.loading = send("GET", `/api/files?query=${encodeURIComponent(query)}`)
    .catch(() => [])
    .then((paths) => {
      next.paths = paths;
      next.selected = Math.max(0, Math.min(next.selected, paths.length - 1));
    });
  return next.loading;
}

/** @param {string | undefined} path */
function pick(path) {
  if (!offer || !path) return;
  const { field, start } = offer;
  const written = NEEDS_QUOTES.test(path) ? `"${path}"` : path;
  field.setSelectionRange(start, field.selectionStart);
  // Unlike setting the value, this can be undone, and it is heard as typing.
  document.execCommand("insertText", false, path.endsWith("/") ? written : `${written} `);
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the list took the key
 */
export function completionKey(event) {
  if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) closeCompletion();
  const open = offer;
  if (!open?.paths.length) return false;
  const step = { ArrowDown: 1, ArrowUp: open.paths.length - 1 }[event.key];
  if (step !== undefined) open.selected = (open.selected + step) % open.paths.length;
  else if (event.key === "Escape") closeCompletion();
  else if (event.key !== "Enter" && event.key !== "Tab") return false;
  else open.loading?.then(() => offer === open && pick(open.paths[open.selected]));
  event.preventDefault();
  return true;
}

/**
 * The list, if it is open for this field, and the field's attributes that point to it.
 * @param {string} fieldId
 */
export function completions(fieldId) {
  const props = { "aria-autocomplete": "list" };
  if (offer?.field.id !== fieldId || !offer.paths.length) return { props, list: null };
  const { field, paths, selected } = offer;
  /** @type {(path: string, index: number) => unknown} */
  const option = (path, index) =>
    h(
      "div.menu-item",
      {
        id: `completion-${index}`,
        role: "option",
        "aria-selected": index === selected,
        onclick: () => pick(path),
      },
      icon(path.endsWith("/") ? "folder" : "file"),
      h("span", path),
    );
  const list = h(
    "div.popover.completions",
    {
      id: "completions",
      popover: "manual",
      role: "listbox",
      "aria-label": "Files",
      // The field keeps the focus.
      onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
      onupdate: (/** @type {HTMLElement} */ el) => {
        if (!el.matches(":popover-open")) el.showPopover();
        place(el, caretLine(field));
        el.children[selected].scrollIntoView({ block: "nearest" });
      },
    },
    paths.map(option),
  );
  const active = `completion-${selected}`;
  return {
    props: { ...props, "aria-controls": "completions", "aria-activedescendant": active },
    list,
  };
}

/**
 * Where the caret's line is, measured on a copy of the field that ends there.
 * @param {HTMLTextAreaElement} field
 */
function caretLine(field) {
  const box = field.getBoundingClientRect();
  const copy = /** @type {HTMLTextAreaElement} */ (field.cloneNode());
  copy.value = field.value.slice(0, field.selectionStart);
  Object.assign(copy.style, {
    position: "fixed",
    width: `${box.width}px`,
    height: 0,
    minHeight: 0,
  });
  field.after(copy);
  const bottom = box.top + copy.scrollHeight - field.scrollTop;
  copy.remove();
  return new DOMRect(box.left, bottom - 36, box.width, 36);
}
