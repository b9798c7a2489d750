import { send } from "../lib/api.js";
import { focusSoon, h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { canManage } from "../lib/session.js";
import { count, shortCommit } from "../lib/words.js";
import { announce, toast } from "../ui/announce.js";
import { dialog } from "../ui/dialog.js";
import { icon } from "../ui/icon.js";
import { manageNotice } from "../ui/manage.js";
import { composer } from "./composer.js";
import { taskApi } from "./text.js";

/** @import { Review } from "./state.js" */
/** @import { Diff } from "./types.js" */

/**
 * The bar under the diff. News of the task appears here, where it moves nothing that is being read.
 * @param {Review} review
 * @param {Diff} diff
 */
export function verdictBar(review, diff) {
  const { standing, movedOn, files } = review;
  // An agent may ask again about a commit that was approved before.
  const isAsked = review.waiting.some((item) => item.kind === "review");
  const isApproved = standing?.approval?.state === "valid" && !movedOn && !isAsked;
  const viewed = review.viewedCount;
  /** @param {Review["dialog"]} name */
  const open = (name) => () => {
    review.dialog = name;
    review.approving.refusal = null;
  };
  return h(
    "footer.verdict",
    h("div.verdict-news", { role: "status" }, news(review, diff)),
    h(
      "div.verdict-progress",
      h("progress", { max: files.length, value: viewed, "aria-hidden": true }),
      `${viewed} of ${files.length} viewed`,
    ),
    standing && [
      h("button.btn", { onclick: open("request-changes") }, "Request changes"),
      h(
        "button.btn.primary",
        { id: "approve", disabled: movedOn || isApproved, onclick: open("approve") },
        icon("check"),
        isApproved ? "Approved" : ["Approve ", h("code", shortCommit(diff.head))],
      ),
    ],
  );
}

/**
 * @param {Review} review
 * @param {Diff} diff
 */
function news(review, diff) {
  const { standing, task } = review;
  if (!standing) {
    return hasLanded(task)
      ? h("div.notice.good", icon("done"), h("p", `${task} has landed on ${diff.base}.`))
      : h("div.notice", icon("alert"), h("p", `${task} has landed or been removed.`));
  }
  if (review.loading.refusal) return review.loading.notice();
  if (review.movedOn) {
    const load = async () => {
      await review.load(Boolean(review.sinceApproval));
      announce(`Showing ${shortCommit(review.diff?.head ?? "")}`);
    };
    return h(
      "div.notice.warn",
      icon("refresh"),
      h("p", `${task} has moved on to `, h("code", shortCommit(standing.head)), "."),
      h("button.btn", { disabled: review.loading.busy, onclick: load }, "Load it"),
    );
  }
  const row = live.tasks?.find(({ id }) => id === review.id);
  if (row?.status === "merging") {
    return h("div.notice.info", icon("play"), h("p", `Landing on ${diff.base}…`));
  }
  const isAgentsTurn = Boolean(row?.progress?.openQuestions) && review.waiting.length === 0;
  return (
    isAgentsTurn &&
    h("div.notice", icon("clock"), h("p", "Its agent has yet to act on your reply."))
  );
}

/** @param {string} task */
export function hasLanded(task) {
  const last = live.log?.findLast(
    (entry) =>
      entry.task === task && (entry.landed || (entry.action === "remove" && !entry.reason)),
  );
  return Boolean(last?.landed);
}

/**
 * An approval can set a landing off, so it takes a second press.
 * @param {Review} review
 * @param {Diff} diff
 */
export function approveDialog(review, diff) {
  const { approving, task, movedOn } = review;
  const head = shortCommit(diff.head);
  const close = () => {
    review.dialog = null;
  };
  const approve = () =>
    approving.run(async () => {
      const { open } = await send("POST", taskApi(task, "approve"), { head: diff.head });
      close();
      const rest =
        open.length > 0 ? `, but ${count(open.length, "item")} still open in its plan` : "";
      toast(`Approved ${task} at ${head}${rest}`);
    });
  const cautions = [
    [review.files.length - review.viewedCount, "file", "not marked as viewed"],
    [review.openNotes.length, "note", "still open"],
    [review.unsentCount, "note", "typed but not sent"],
  ].flatMap(([n, noun, state]) => (n ? [`${count(Number(n), String(noun))} ${state}`] : []));
  return dialog(
    {
      label: `Approve ${task}`,
      onclose: close,
      props: { key: "approve", class: "verdict-dialog" },
    },
    h(
      "p",
      "This approves ",
      h("code", head),
      ", the commit on screen. A later change needs a new approval.",
    ),
    cautions.length > 0 && h("div.notice", icon("alert"), h("p", cautions.join("\n"))),
    movedOn &&
      !approving.refusal &&
      h(
        "div.notice.warn",
        { role: "alert" },
        icon("refresh"),
        h("p", `${task} has moved on. Load its new commit first.`),
      ),
    manageNotice("approve"),
    approving.notice(),
    h(
      "div.form-buttons",
      h("button.btn", { onclick: close }, "Cancel"),
      h(
        "button.btn.primary",
        { disabled: movedOn || approving.busy || !canManage(), onclick: approve },
        "Approve ",
        h("code", head),
      ),
    ),
  );
}

/** @param {Review} review */
export function changesDialog(review) {
  const { changes, task } = review;
  const close = () => {
    review.dialog = null;
  };
  const submit = async () => {
    await send("POST", taskApi(task, "request-changes"), { text: changes.text });
    changes.text = "";
    close();
    announce(`Sent ${task} back to its agent`);
  };
  const notes = review.openNotes.length;
  return dialog(
    {
      label: "Request changes",
      onclose: close,
      props: { key: "changes", class: "verdict-dialog" },
    },
    h(
      "p.muted",
      { oncreate: () => queueMicrotask(() => focusSoon(changes.id)) },
      `This goes into the plan of ${task}, which cannot land until its agent has dealt with it.`,
      notes > 0 && ` The agent also sees ${count(notes, "open note")}.`,
    ),
    composer(changes, {
      label: "What should change?",
      button: "Request changes",
      deed: "request changes",
      submit,
      cancel: close,
    }),
  );
}
