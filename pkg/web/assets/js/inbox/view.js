import { send } from "../lib/api.js";
import { focusSoon, h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { href } from "../lib/route.js";
import { canManage } from "../lib/session.js";
import { moment } from "../lib/time.js";
import { count } from "../lib/words.js";
import { lineCounts, taskApi, typed } from "../review/text.js";
import { Action } from "../ui/action.js";
import { toast } from "../ui/announce.js";
import { command } from "../ui/copy.js";
import { icon } from "../ui/icon.js";
import { manageNotice } from "../ui/manage.js";
import { markdown } from "../ui/markdown.js";
import { empty, loading, page } from "../ui/page.js";
import { keyOf, leftBehind, questionForm } from "./question.js";

/** @import { InboxItem } from "../review/types.js" */

/** @returns {InboxItem[]} */
const waiting = () => live.inbox ?? [];

/** @type {import("../views.js").View} */
export const inboxView = {
  id: "inbox",
  title: "Inbox",
  icon: "inbox",
  badge: () => new Set(waiting().map((item) => item.task)).size,
  render: ([task]) => page({ title: "Inbox" }, live.inbox ? content(task) : loading()),
};

const KINDS = /** @type {const} */ ({
  question: { label: "Question", icon: "question", tone: "warn" },
  review: { label: "Review", icon: "diff", tone: "info" },
  escalation: { label: "Escalated", icon: "alert", tone: "warn" },
  budget: { label: "Out of attempts", icon: "conflict", tone: "bad" },
});

/** The tasks as they first appeared: nothing changes places while it is being answered. @type {Set<string>} */
const order = new Set();
/** @type {Map<string, Action>} */
const retries = new Map();

/** @param {string | undefined} wanted the task to scroll to */
function content(wanted) {
  const byTask = Map.groupBy([...waiting(), ...leftBehind(waiting())], (item) => item.task);
  for (const task of order) if (!byTask.has(task)) order.delete(task);
  for (const task of byTask.keys()) order.add(task);
  return h(
    "div.inbox",
    { id: "inbox", tabindex: -1, onremove: () => order.clear() },
    byTask.size === 0
      ? empty({
          icon: "inbox",
          title: "Nothing waits for you",
          text: "Questions, reviews and escalations from agents appear here as they happen.",
        })
      : manageNotice("answer or approve"),
    [...order].map((task) => taskCard(task, byTask.get(task) ?? [], task === wanted)),
  );
}

/**
 * @param {string} task
 * @param {InboxItem[]} items
 * @param {boolean} isWanted
 */
function taskCard(task, items, isWanted) {
  const id = `inbox-${task}`;
  const kinds = [...new Set(items.map((item) => item.kind))].map((kind) => KINDS[kind]);
  const arrive = (/** @type {HTMLElement} */ el) => {
    el.scrollIntoView();
    el.focus();
  };
  // The focus stays among what is left, and the page does not move for it.
  const done = () =>
    items.length > 1
      ? focusSoon(id)
      : document.getElementById("inbox")?.focus({ preventScroll: true });
  const ordered = items.toSorted((a, b) => (a.question?.number ?? 0) - (b.question?.number ?? 0));
  return h(
    "section.panel.inbox-task",
    { key: task, id, tabindex: -1, "aria-label": task, oncreate: isWanted && arrive },
    h(
      "header",
      h("h2", h("a", { href: href("tasks", task), title: "Open its plan" }, task)),
      kinds.map((kind) => h("span.chip", { class: kind.tone }, icon(kind.icon), kind.label)),
      moment(items[0].since),
    ),
    ordered.map((item) => h("div.inbox-item", { key: keyOf(item) }, itemBody(item, done))),
  );
}

/**
 * @param {InboxItem} item
 * @param {() => void} done
 */
function itemBody(item, done) {
  if (item.kind === "review") return reviewRequest(item);
  if (item.question) {
    const isWaiting = waiting().includes(item);
    return [
      questionForm(item, item.question, { isWaiting, done }),
      !canManage() && h("div", command(item.command)),
    ];
  }
  const hasQuestions = waiting().some(
    (other) => other.task === item.task && other.kind === "question",
  );
  const needsRetry = item.kind === "budget" || !hasQuestions;
  return [h("p.typed", typed(sentence(item))), needsRetry && retry(item, done)];
}

/** The summaries that git-arbor writes follow the task's name. @param {InboxItem} item */
function sentence({ kind, task, summary }) {
  if (kind === "budget") return `${task} is ${summary}`;
  return kind === "review" ? `${task} ${summary}.` : summary;
}

/** @param {InboxItem} item */
function reviewRequest(item) {
  const task = live.tasks?.find((row) => row.task === item.task);
  return [
    item.bodyHtml ? markdown(item.bodyHtml) : h("p", item.question?.text ?? sentence(item)),
    h(
      "div.form-buttons",
      task && h("span.inbox-size", count(task.ahead ?? 0, "commit"), lineCounts(task)),
      h("a.btn.primary", { href: href("review", item.task) }, "Review changes", icon("arrow")),
    ),
  ];
}

/**
 * @param {InboxItem} item
 * @param {() => void} done
 */
function retry({ task, command: line }, done) {
  if (!canManage() || line !== `git arbor retry ${task}`) return h("div", command(line));
  const action = retries.get(task) ?? new Action();
  retries.set(task, action);
  const onclick = () =>
    action.run(async () => {
      await send("POST", taskApi(task, "retry"), {});
      done();
      toast(`${task} is back at work`);
    });
  return [
    action.notice(),
    h(
      "div.form-buttons",
      h("a.btn", { href: href("review", task) }, "See changes"),
      h(
        "button.btn.primary",
        { disabled: action.busy, onclick },
        icon("refresh"),
        "Let it try again",
      ),
    ),
  ];
}
