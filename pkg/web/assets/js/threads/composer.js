import { send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { Action } from "../ui/action.js";
import { toast } from "../ui/announce.js";
import { manageNotice } from "../ui/manage.js";
import { isFinished, threadPath } from "./summary.js";

/** @import { ThreadSummary } from "./types.js" */

/** What is typed for a thread is kept while another is read. @type {Map<string | null, {text: string, action: Action}>} */
const drafts = new Map();

addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((draft) => draft.text.trim())) event.preventDefault();
});

/**
 * @param {ThreadSummary} thread
 * @param {() => void} onsent
 */
export function composer(thread, onsent) {
  const { task } = thread;
  const draft = drafts.get(task) ?? { text: "", action: new Action() };
  drafts.set(task, draft);
  // A task may finish under someone's hands, and their words must not vanish with it.
  if (isFinished(thread) && !draft.text) {
    return h("p.task-fine", "This task has finished, so no agent would read a reply.");
  }
  const verb = task === null ? "ask" : "reply";
  const locked = manageNotice(verb);
  if (locked) return [draft.action.notice(), locked];

  /** @param {Event} event */
  const submit = async (event) => {
    event.preventDefault();
    const { text, action } = draft;
    if (action.busy || !text.trim()) return;
    const posted = await action.run(() => send("POST", `${threadPath(task)}/${verb}`, { text }));
    if (!posted) return;
    if (draft.text.startsWith(text)) draft.text = draft.text.slice(text.length);
    if (posted.reopened) toast(`Reopened ${task}`);
    if (posted.landing) toast(`${task} is already landing, so this may go unread`);
    onsent();
  };
  return h(
    "form.thread-composer",
    { onsubmit: submit },
    draft.action.notice(),
    h("textarea.input", {
      id: "thread-text",
      rows: 1,
      value: draft.text,
      "aria-label": task === null ? "Ask the product orchestrator" : "Reply",
      placeholder: prompt(thread),
      oninput: (/** @type {{target: HTMLTextAreaElement}} */ { target }) => {
        draft.text = target.value;
      },
      onkeydown: (/** @type {KeyboardEvent} */ event) =>
        event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(event),
    }),
    h(
      "button.btn.primary",
      { disabled: draft.action.busy || !draft.text.trim(), title: "Ctrl+Enter" },
      task === null ? "Ask" : "Reply",
    ),
  );
}

/** @param {ThreadSummary} thread */
function prompt(thread) {
  if (thread.task === null) return "Ask, or say what you want built";
  return thread.status === "parked" ? "Reply to reopen the task" : "Write to its next run";
}
