import { h } from "../lib/dom.js";
import { closeCompletion, complete, completionKey, completions } from "./completion.js";

/**
 * A field for a todo's words. It grows with them, and completes `@` paths.
 * @param {object} options
 * @param {string} options.id
 * @param {string} options.label
 * @param {string} options.value
 * @param {(text: string) => void} options.write hears each change
 * @param {() => unknown} [options.enter] what Enter does instead of starting a line
 * @param {() => unknown} [options.finish] what Escape and Ctrl+Enter do
 * @param {() => unknown} [options.leave] hears that the focus went elsewhere on the page
 * @param {string} [options.placeholder]
 * @param {string} [options.look] a class
 */
export function textField({ id, label, value, write, enter, finish, leave, placeholder, look }) {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    // Safari ends a composition before its Enter arrives, and marks that key only by this code.
    if (event.isComposing || event.keyCode === 229 || completionKey(event)) return undefined;
    const isEnter = event.key === "Enter";
    const finishes = event.key === "Escape" || (isEnter && (event.ctrlKey || event.metaKey));
    const act = (isEnter && !event.shiftKey && enter) || (finishes && finish);
    if (!act) return undefined;
    event.preventDefault();
    return act();
  };
  const offer = completions(id);
  return [
    h("textarea.input.growing", {
      ...offer.props,
      id,
      value,
      placeholder,
      class: look,
      rows: 1,
      "aria-label": label,
      enterkeyhint: enter && "done",
      onkeydown,
      oninput: (/** @type {{target: HTMLTextAreaElement}} */ { target }) => {
        write(target.value);
        return complete(target);
      },
      onclick: closeCompletion,
      onblur: () => {
        closeCompletion();
        // Going to another window, to copy something, leaves the field active.
        return document.activeElement?.id !== id && leave?.();
      },
    }),
    offer.list,
  ];
}
