import { h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { rowAge } from "../lib/time.js";
import { empty, loading, page } from "../ui/page.js";
import { rowKeys } from "../ui/rows.js";
import { conversation } from "./conversation.js";
import { isFinished, threadChip, threadHref, threadOf } from "./summary.js";

/** @import { ThreadSummary } from "./types.js" */

/** @param {string[]} args the thread that is open, if one is */
export function render([kind, name]) {
  const { threads } = live;
  if (!threads) return page({ title: "Threads" }, loading());
  if (threads.length === 0) return page({ title: "Threads" }, noThreads());
  const chosen = kind ? threadOf(kind === "product" ? null : name) : undefined;
  return h(
    "div.threads",
    { ...rowKeys, class: { reading: chosen } },
    page(
      { title: "Threads", fill: true },
      h("div.page-scroll", kind && !chosen && missing(name), index(threads, chosen)),
    ),
    chosen ? conversation(chosen) : h("div.thread.unchosen", unchosen()),
  );
}

/**
 * @param {ThreadSummary[]} threads
 * @param {ThreadSummary | undefined} chosen
 */
function index(threads, chosen) {
  /** @param {ThreadSummary} thread */
  const groupOf = (thread) => {
    if (thread.task === null) return "Product";
    if (isFinished(thread)) return "Finished";
    return ["parked", "unknown"].includes(thread.status) ? "Needs you" : "In progress";
  };
  return ["Product", "Needs you", "In progress", "Finished"].map((title) => {
    const group = threads.filter((thread) => groupOf(thread) === title);
    // Rows that went by their latest message would jump under the pointer.
    if (title === "In progress") group.sort((a, b) => String(a.task).localeCompare(String(b.task)));
    return (
      group.length > 0 &&
      h(
        "section.thread-group",
        { "aria-label": title },
        title !== "Product" && h("h2", title, h("span.muted", group.length)),
        h(
          "ul",
          group.map((thread) => row(thread, thread === chosen)),
        ),
      )
    );
  });
}

/**
 * @param {ThreadSummary} thread
 * @param {boolean} isChosen
 */
function row(thread, isChosen) {
  const { task, updatedAt } = thread;
  return h(
    "li",
    { key: task ?? "" },
    h(
      "a.row.thread-row",
      { id: `thread-${task ?? ""}`, href: threadHref(task), "aria-current": isChosen || null },
      h(
        "span.task-main",
        h("span.task-name.truncate", thread.subject || task),
        h("span.task-about.truncate", task ?? "The whole repository"),
      ),
      threadChip(thread),
      updatedAt && rowAge(updatedAt),
    ),
  );
}

/** @param {string | undefined} name */
const missing = (name) =>
  h(
    "div.notice.thread-missing",
    h("p", name ? `${name} has no thread.` : "There is no product orchestrator."),
  );

const unchosen = () =>
  empty({
    icon: "comment",
    title: "Pick a thread",
    text: "It shows what the agents have said and decided, and their output as it comes.",
  });

const noThreads = () =>
  empty({
    icon: "comment",
    title: "No threads yet",
    text: [
      h("code", "git arbor run"),
      " has agents work the backlog, and keeps a thread for each todo that it takes.",
    ],
  });
