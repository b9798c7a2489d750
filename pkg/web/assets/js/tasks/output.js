import { fetched } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { go, href } from "../lib/route.js";
import { asOnScreen } from "../lib/terminal.js";
import { moment } from "../lib/time.js";
import { shortCommit } from "../lib/words.js";
import { refusalNotice } from "../ui/action.js";
import { dialog } from "../ui/dialog.js";
import { icon } from "../ui/icon.js";
import { loading } from "../ui/page.js";
import { attempts, outcome, outputName } from "./landings.js";

/** @import { LogEntry } from "../lib/types.js" */

/**
 * What a gate printed.
 * @param {string} task
 * @param {string} name its output file's
 */
export function outputDialog(task, name) {
  const entry = attempts().find((attempt) => outputName(attempt) === name);
  const head = h(
    "h2.task-heading",
    h("a.plain-link.truncate", { href: href("tasks", task) }, task),
    icon("chevron"),
    "Gate",
  );
  const gone = live.log ? h("p.muted", "That gate is no longer among the latest.") : loading();
  return dialog(
    {
      label: `Gate of ${task}`,
      head,
      onclose: () => go("tasks"),
      props: { key: name, class: "wide" },
    },
    entry ? [verdict(entry), gateOutput(entry)] : gone,
  );
}

/** @param {LogEntry} entry */
function verdict(entry) {
  const { commit, from } = entry;
  const where =
    !entry.landed && commit && from && `: ${shortCommit(commit)} on top of ${shortCommit(from)}`;
  return h(
    "div.notice",
    { class: entry.landed ? "good" : "bad" },
    icon(entry.landed ? "done" : "alert"),
    h("p", outcome(entry), where, ", ", moment(entry.at)),
  );
}

/** @param {LogEntry} entry */
function gateOutput(entry) {
  const { data, error } = fetched(`/api/log/output?path=${encodeURIComponent(entry.output ?? "")}`);
  if (!data) return error ? refusalNotice(error.message) : loading();
  if (!data.text.trim()) return h("p.muted", "The gate printed nothing.");
  return [
    h(
      "pre.output",
      {
        tabindex: 0,
        role: "group",
        "aria-label": "The gate’s output",
        // What went wrong is usually the last thing printed.
        oncreate: (/** @type {HTMLElement} */ el) =>
          requestAnimationFrame(() => el.scrollTo(0, el.scrollHeight)),
      },
      asOnScreen(data.text),
    ),
    data.truncated &&
      h("p.task-fine", "This is the end of it. The rest is in ", h("code", entry.output)),
  ];
}
