import { h } from "../lib/dom.js";
import { byteSize } from "../lib/words.js";
import { icon } from "../ui/icon.js";

/** @import { Todo } from "./types.js" */
/** @typedef {(files: File[]) => unknown} Attach */

/**
 * Handlers for an element that takes files pasted in it or dropped on it.
 * @param {Attach} attach
 */
export function receiveFiles(attach) {
  /** @type {(event: Event, data: DataTransfer | null) => unknown} */
  const take = (event, data) => {
    if (!data?.files.length) return undefined;
    event.preventDefault();
    return attach([...data.files]);
  };
  return {
    onpaste: (/** @type {ClipboardEvent} */ event) => {
      // Office programs put a picture of copied text beside the text.
      const isText = ["text/plain", "text/html"].every((type) =>
        event.clipboardData?.types.includes(type),
      );
      return !isText && take(event, event.clipboardData);
    },
    ondrop: (/** @type {DragEvent} */ event) => take(event, event.dataTransfer),
    ondragover: (/** @type {DragEvent} */ event) =>
      event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  };
}

/**
 * A file that just misses a card would otherwise be opened in place of the page.
 * @param {HTMLElement} board
 */
export function refuseStrayFiles(board) {
  board.addEventListener("dragover", (event) => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = "none";
  });
}

/** @param {Attach} attach */
export function attachButton(attach) {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => {
    const files = [...(target.files ?? [])];
    target.value = "";
    return files.length > 0 && attach(files);
  };
  /** @param {any} event */
  const choose = ({ currentTarget }) => currentTarget.nextElementSibling.click();
  return [
    h("button.btn.quiet", { onclick: choose }, icon("clip"), "Attach"),
    h("input", { type: "file", multiple: true, hidden: true, onchange }),
  ];
}

/**
 * @param {Todo} todo
 * @param {(name: string) => unknown} remove
 */
export function attachmentList(todo, remove) {
  /** @param {Todo["files"][number]} file */
  const item = ({ name, size }) => {
    const url = `/api/todos/${todo.id}/files/${encodeURIComponent(name)}`;
    const isImage = /\.(png|jpe?g|gif|webp)$/i.test(name);
    return h(
      "li.attachment",
      { key: name },
      h(
        "a",
        { href: url, target: "_blank" },
        h("span.attachment-preview", isImage ? h("img", { src: url, alt: "" }) : icon("file")),
        h("span.attachment-name.truncate", name),
        h("span.muted", byteSize(size)),
      ),
      h(
        "button.icon-btn",
        { "aria-label": `Remove ${name}`, onclick: () => remove(name) },
        icon("x"),
      ),
    );
  };
  return (
    todo.files.length > 0 && h("ul.attachments", { "aria-label": "Files" }, todo.files.map(item))
  );
}
