import { h } from "../lib/dom.js";
import { canManage } from "../lib/session.js";
import { Action } from "../ui/action.js";
import { manageNotice } from "../ui/manage.js";

let nextId = 0;

addEventListener("beforeunload", (event) => {
  const fields = /** @type {HTMLTextAreaElement[]} */ ([...document.querySelectorAll(".draft")]);
  if (fields.some((field) => field.value.trim())) event.preventDefault();
});

/** Text that has been typed and not yet sent. */
export class Draft extends Action {
  id = `draft-${nextId++}`;
  text = "";
}

/**
 * The field of a draft. Ctrl+Enter or ⌘+Enter sends the form that it is in.
 * @param {Draft} draft
 * @param {string} label
 * @param {import("../lib/dom.js").Props} [props]
 */
export const draftField = (draft, label, props) =>
  h("textarea.input.draft", {
    id: draft.id,
    rows: 3,
    value: draft.text,
    placeholder: label,
    "aria-label": label,
    readonly: draft.busy,
    oninput: (/** @type {any} */ { target }) => {
      draft.text = target.value;
    },
    onkeydown: (/** @type {any} */ event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.target.form.requestSubmit();
    },
    ...props,
  });

/**
 * A form for a note, a reply or a request. The text stays if it is refused.
 * @param {Draft} draft
 * @param {{label: string, button: string, deed: string, submit: () => Promise<unknown>, cancel: () => void}} options
 */
export function composer(draft, { label, button, deed, submit, cancel }) {
  const blank = !draft.text.trim();
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    if (!blank && !draft.busy && canManage()) draft.run(submit);
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key === "Escape" && blank) cancel();
  };
  const locked = !canManage();
  return h(
    "div.draft-box",
    { key: draft.id, onkeydown },
    manageNotice(deed),
    h(
      "form",
      { onsubmit },
      !(locked && blank) && draftField(draft, label),
      draft.notice(),
      h(
        "div.form-buttons",
        h("button.btn", { type: "button", onclick: cancel }, "Cancel"),
        h("button.btn.primary", { disabled: locked || blank || draft.busy }, button),
      ),
    ),
  );
}
