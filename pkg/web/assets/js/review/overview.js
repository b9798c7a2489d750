import { h } from "../lib/dom.js";
import { href } from "../lib/route.js";
import { canManage } from "../lib/session.js";
import { moment } from "../lib/time.js";
import { count, shortCommit } from "../lib/words.js";
import { icon } from "../ui/icon.js";
import { markdown } from "../ui/markdown.js";
import { exact, lineCounts, nameOf } from "./text.js";

/** @import { Review } from "./state.js" */
/** @import { Diff, Standing } from "./types.js" */

/**
 * What comes before the files: the agent's request, the commits and the approval so far.
 * @param {Review} review
 * @param {Diff} diff
 */
export function overview(review, diff) {
  const { waiting } = review;
  const request = waiting.find((item) => item.kind === "review" && item.question?.body);
  const questions = waiting.filter((item) => item.kind === "question").length;
  const approval = review.standing?.approval;
  return h(
    "section.overview",
    { "aria-label": "Overview" },
    request && h("div.overview-request", markdown(request.bodyHtml)),
    commits(diff),
    approval && approvalLine(approval),
    questions > 0 &&
      h(
        "a.notice.warn",
        { href: href("inbox", review.task) },
        icon("question"),
        h("p", `${count(questions, "question")} to answer before it can land`),
        icon("chevron"),
      ),
    (review.sinceApproval || (approval && approval.commit !== diff.head)) && scopes(review),
    diff.conflicts && conflictNotice(diff.conflicts),
    canManage() && diff.files.length > 0 && h("p.tap-hint", "Tap a line to leave a note."),
  );
}

/** @param {string[]} paths */
const conflictNotice = (paths) =>
  h(
    "div.notice.warn",
    icon("conflict"),
    h("p", "Resolved by hand, so read them under All changes: ", exact(paths.join(", "))),
  );

/** @param {Diff} diff */
const commits = (diff) =>
  h(
    "details.commits",
    h(
      "summary",
      icon("chevron"),
      h("span", `${count(diff.commits.length, "commit")} on `, h("b", diff.base)),
      h("span.muted", count(diff.files.length, "file")),
      lineCounts(diff),
    ),
    h(
      "ol",
      diff.commits.map(({ id, subject }) =>
        h("li", h("code.muted", shortCommit(id)), h("span", exact(subject))),
      ),
    ),
  );

/** @param {NonNullable<Standing["approval"]>} approval */
function approvalLine({ by, at, commit, state }) {
  const since = {
    valid: ".",
    outdated: ", but the task has changed since.",
    withdrawn: ", but changes were requested since.",
  }[state];
  return h(
    "div.notice.approval",
    { class: { good: state === "valid" } },
    icon(state === "valid" ? "done" : "clock"),
    h("p", `${nameOf(by)} approved `, h("code", shortCommit(commit)), " ", moment(at), since),
  );
}

/** @param {Review} review */
function scopes({ task, sinceApproval }) {
  /** @type {(label: string, address: string, isCurrent: boolean) => any} */
  const scope = (label, address, isCurrent) =>
    h("a", { href: address, "aria-current": isCurrent ? "true" : null }, label);
  return h(
    "nav.scopes",
    { "aria-label": "What to show" },
    scope("All changes", href("review", task), !sinceApproval),
    scope("Since approval", href("review", task, "since-approval"), Boolean(sinceApproval)),
  );
}
