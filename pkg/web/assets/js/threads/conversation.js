import { fetched } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { href } from "../lib/route.js";
import { count } from "../lib/words.js";
import { refusalNotice } from "../ui/action.js";
import { icon } from "../ui/icon.js";
import { empty, loading } from "../ui/page.js";
import { composer } from "./composer.js";
import { messageItem } from "./message.js";
import { threadChip, threadHref, threadPath } from "./summary.js";

/** @import { Message, ThreadSummary } from "./types.js" */

const PAGE = 100;
const NEAR_END_PX = 40;

/** How the open thread is being read. It is forgotten when another is opened. */
const reading = {
  /** How many of its oldest messages are left out. @type {number | undefined} */
  skipped: undefined,
  following: true,
  /** @type {string | null | undefined} */
  task: undefined,
};

/** @param {ThreadSummary} thread */
export function conversation(thread) {
  const { task } = thread;
  if (reading.task !== task) Object.assign(reading, { task, skipped: undefined, following: true });
  const { data, error } = fetched(threadPath(task), `${thread.last} ${thread.problem}`);
  const follow = () => {
    reading.following = true;
  };
  return h(
    "section.thread",
    {
      key: task ?? "",
      "aria-label": `Thread: ${thread.subject || task}`,
      onremove: () => reading.task === task && Object.assign(reading, { task: undefined }),
    },
    head(thread),
    h(
      "div.thread-scroll",
      {
        id: "thread-scroll",
        tabindex: 0,
        role: "group",
        "aria-label": "Messages",
        onscroll: noteScroll,
        onupdate: keepAtEnd,
      },
      error && refusalNotice(error.message),
      data ? messages(thread, data.messages) : !error && loading(),
    ),
    h(
      "footer.thread-foot",
      !reading.following &&
        h("button.btn.thread-latest", { onclick: follow }, icon("down"), "Latest"),
      composer(thread, follow),
    ),
  );
}

/** @param {ThreadSummary} thread */
function head(thread) {
  const { task, parent } = thread;
  const underWay = live.tasks?.some((candidate) => candidate.task === task);
  return h(
    "header.page-head",
    h(
      "a.icon-btn.thread-back",
      { href: href("threads"), "aria-label": "All threads" },
      icon("back"),
    ),
    h("h2.truncate", thread.subject || task),
    threadChip(thread),
    h(
      "div.page-actions",
      parent && h("a.btn.quiet", { href: threadHref(parent) }, "Parent"),
      task && underWay && h("a.btn.quiet", { href: href("tasks", task) }, "Plan"),
    ),
  );
}

/**
 * @param {ThreadSummary} thread
 * @param {Message[]} all
 */
function messages(thread, all) {
  const told = all.filter((message) => !message.bookkeeping);
  if (told.length === 0) {
    return empty({
      icon: "comment",
      title: "Nothing said yet",
      text: "Ask the product orchestrator about the work, or tell it what you want built.",
    });
  }
  const skipped = Math.min(reading.skipped ?? Infinity, Math.max(0, told.length - PAGE));
  reading.skipped = skipped;
  const more = () =>
    Object.assign(reading, { skipped: Math.max(0, skipped - PAGE), following: false });
  return [
    skipped > 0 &&
      h("button.btn.quiet.thread-earlier", { onclick: more }, count(skipped, "earlier message")),
    h(
      "div",
      { role: "log" },
      h(
        "ol",
        told.slice(skipped).map((message) => messageItem(message, thread, stopFollowing)),
      ),
    ),
  ];
}

/** What the person opens must stay where it is, not be scrolled past. */
function stopFollowing() {
  reading.following = false;
}

let lastTop = 0;

/**
 * Content that grows also moves the end away, so only a move upwards counts as leaving it.
 * @param {{target: HTMLElement}} event
 */
function noteScroll({ target }) {
  if (isAtEnd(target)) reading.following = true;
  else if (target.scrollTop < lastTop) reading.following = false;
  lastTop = target.scrollTop;
}

/** @param {HTMLElement} el */
const isAtEnd = (el) => el.scrollHeight - el.scrollTop - el.clientHeight < NEAR_END_PX;

/** @param {HTMLElement} el */
function keepAtEnd(el) {
  if (!reading.following) return;
  el.scrollTop = el.scrollHeight;
  lastTop = el.scrollTop;
}
