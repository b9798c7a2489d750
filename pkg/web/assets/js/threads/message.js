import { h } from "../lib/dom.js";
import { moment } from "../lib/time.js";
import { icon } from "../ui/icon.js";
import { markdown } from "../ui/markdown.js";
import { threadHref, threadOf } from "./summary.js";
import { transcript } from "./transcript.js";

/** @import { Message, ThreadSummary } from "./types.js" */
/** @import { IconName } from "../ui/icon.js" */

/** @type {Record<string, IconName>} */
const ICONS = {
  opened: "branch",
  run_started: "terminal",
  handoff: "arrow",
  decision: "arrow",
  question: "question",
  escalation: "question",
  approval: "check",
  retry: "refresh",
  todo: "plus",
  finished: "done",
  outcome: "done",
};

/** Whether each run's output is shown. A run that was seen live stays open. @type {Map<string, boolean>} */
const expanded = new Map();

/**
 * @param {Message} message
 * @param {ThreadSummary} thread
 * @param {() => void} ontoggle
 */
export function messageItem(message, thread, ontoggle) {
  const tone = toneOf(message);
  const mark = tone === "bad" ? "alert" : (ICONS[message.kind] ?? "comment");
  const run = message.kind === "run_started" && message.run;
  return h(
    "li.message",
    { key: message.seq, class: tone, "data-kind": message.kind },
    h("span.message-mark", icon(mark)),
    h(
      "div.message-main",
      h(
        "p.message-head",
        h("b", message.from === "person" ? "you" : message.speaker),
        " ",
        run ? `started ${message.agent}` : headline(message),
        " ",
        moment(message.at),
      ),
      run ? output(run, thread.running.includes(run), ontoggle) : body(message),
      related(message),
    ),
  );
}

/** @param {Message} message */
function headline({ kind, from, reason, headline }) {
  if (kind === "request" && from === "person") return "asked";
  if (kind !== "run_ended") return headline;
  return reason === "unfinished" ? "stopped without settling anything" : `failed (${reason})`;
}

/** @param {Message} message */
function toneOf({ kind, from, action, result, reason }) {
  if (kind === "run_ended" && reason === "unfinished") return ""; // it is how an agent asks
  if (result === "failed" || kind === "setback") return "bad";
  if (kind === "escalation" || action === "escalate") return "warn";
  if (kind === "finished" && result !== "removed") return "good";
  return from === "person" ? "own" : "";
}

/**
 * A refusal or a fault is a program's output, whose lines and spaces matter.
 * @param {Message} message
 */
function body(message) {
  if (!message.text) return null;
  const isPrinted = message.from === "runner" && message.kind !== "opened";
  return h(
    "div.message-body",
    isPrinted || message.kind === "run_ended"
      ? h("p.printed", message.text)
      : markdown(message.textHtml),
  );
}

/** @param {Message} message */
function related(message) {
  const names = [message.task, ...(message.subtasks ?? []).map((child) => child.task)];
  const links = names.flatMap((name) =>
    name && threadOf(name)
      ? [h("a.chip", { href: threadHref(name) }, icon("branch"), h("span.truncate", name))]
      : [],
  );
  return links.length > 0 && h("p.message-links", links);
}

/**
 * @param {string} run
 * @param {boolean} running
 * @param {() => void} ontoggle
 */
function output(run, running, ontoggle) {
  if (running && !expanded.has(run)) expanded.set(run, true);
  const open = expanded.get(run) ?? false;
  const toggle = () => {
    expanded.set(run, !open);
    if (!open && !running) ontoggle();
  };
  return h(
    "div.run",
    h(
      "button.run-toggle",
      { "aria-expanded": open, title: `Run ${run}`, onclick: toggle },
      icon(open ? "down" : "chevron"),
      running ? ["Live output", h("span.pulse")] : "Output",
    ),
    open && transcript(run, running),
  );
}
