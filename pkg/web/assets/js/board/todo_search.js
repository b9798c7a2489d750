// Picking a todo by its number or its words, in a popover.

import { h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { menuItem } from "../ui/popover.js";

/** @import { Todo } from "./types.js" */

const MOST_RESULTS = 50;

let query = "";

export function clearSearch() {
  query = "";
}

/** The todos that have every word, or whose number begins so; an exact number first. */
function matching() {
  const words = query.toLowerCase().match(/\S+/g) ?? [];
  const exact = Number(query.trim().replace("#", ""));
  /** @type {(todo: Todo, word: string) => boolean} */
  const has = (todo, word) =>
    String(todo.id).startsWith(word.replace(/^#/, "")) ||
    (!/^#\d+$/.test(word) && `${todo.subject} ${todo.detail}`.toLowerCase().includes(word));
  return (live.todos ?? [])
    .filter((todo) => words.every((word) => has(todo, word)))
    .sort((a, b) => Number(b.id === exact) - Number(a.id === exact));
}

/**
 * @param {object} options
 * @param {(todo: Todo) => unknown} options.pick
 * @param {(todo: Todo) => string | false | undefined} options.note a word at the end of its row
 * @param {(todo: Todo) => boolean} [options.omit]
 * @param {(todo: Todo) => boolean} [options.barred] listed, but greyed out
 */
export function todoSearch({ pick, note, omit, barred }) {
  const found = matching().filter((todo) => !omit?.(todo));
  /** @param {Todo} todo */
  const result = (todo) => {
    const label = [
      h("span.muted", `#${todo.id}`),
      h("span.truncate", todo.subject),
      note(todo) && h("span.end.truncate", note(todo)),
    ];
    const props = { key: todo.id, label, title: todo.subject, disabled: barred?.(todo) };
    return menuItem(props, () => pick(todo));
  };
  /** @param {string} text */
  const remark = (text) => h("p.menu-title", { role: "status" }, text);
  return h(
    "div.todo-search",
    h("input.input", {
      "aria-label": "Search the todos",
      placeholder: "Number or words",
      autocomplete: "off",
      value: query,
      oninput: (/** @type {any} */ { target }) => {
        query = target.value;
      },
      onkeydown: (/** @type {any} */ event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        event.target.parentElement.querySelector(".menu-item")?.click();
      },
    }),
    found.slice(0, MOST_RESULTS).map(result),
    found.length === 0 && remark(query ? "No todo matches." : "There is no other todo."),
    found.length > MOST_RESULTS &&
      remark(`${found.length - MOST_RESULTS} more. Type to narrow them down.`),
  );
}
