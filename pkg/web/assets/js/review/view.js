import { h, redraw } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { href } from "../lib/route.js";
import { refusalNotice } from "../ui/action.js";
import { dialog } from "../ui/dialog.js";
import { icon } from "../ui/icon.js";
import { empty, loading, page, section } from "../ui/page.js";
import { fileCard, quotedNotes } from "./file.js";
import { fileList } from "./file_list.js";
import { fileInView, handleShortcut } from "./moves.js";
import { overview } from "./overview.js";
import { placeByFile } from "./placement.js";
import { Review } from "./state.js";
import { approveDialog, changesDialog, hasLanded, verdictBar } from "./verdict.js";

/** @import { Diff } from "./types.js" */

/** Reviews outlast a visit to another view, and so do their drafts. By the task's id. @type {Map<string, Review>} */
const reviews = new Map();
/** @type {Review | undefined} */
let onScreen;

const roomForList = matchMedia("(width >= 1100px)");
roomForList.addEventListener("change", redraw);
document.addEventListener("keydown", (event) => onScreen && handleShortcut(onScreen, event));

function leave() {
  if (onScreen) Object.assign(onScreen, { sinceApproval: undefined, dialog: null });
  onScreen?.drawnFiles.reset();
  onScreen = undefined;
}

/**
 * A review stays on screen when its task lands.
 * @param {string} task
 */
function reviewOf(task) {
  const standing = live.reviews?.find((other) => other.task === task);
  if (onScreen?.task === task && (!standing || standing.id === onScreen.id)) return onScreen;
  leave();
  if (!standing) return undefined;
  onScreen = reviews.get(standing.id) ?? new Review(standing);
  reviews.set(standing.id, onScreen);
  return onScreen;
}

/** @param {string[]} args */
export function render([task = "", scope]) {
  const sinceApproval = scope === "since-approval";
  const review = reviewOf(task);
  if (review && review.sinceApproval !== sinceApproval) review.load(sinceApproval);
  review?.follow();
  const title = [
    h(
      "a.icon-btn.review-back",
      { href: href("inbox"), "aria-label": "Back to the inbox" },
      icon("back"),
    ),
    h("span.truncate", task),
  ];
  const showFiles = () => Object.assign(review ?? {}, { dialog: "files" });
  const actions = review?.standing && [
    h("a.btn.quiet", { href: href("tasks", task) }, icon("tasks"), "Plan"),
    !roomForList.matches &&
      review.files.length > 0 &&
      h("button.btn.quiet", { onclick: showFiles }, icon("folder"), "Files"),
  ];
  const content = review?.diff ? loaded(review, review.diff) : notLoaded(task, review);
  return h("div.review", { onremove: leave }, page({ title, actions, fill: true }, content));
}

/**
 * @param {string} task
 * @param {Review | undefined} review
 */
function notLoaded(task, review) {
  if (review?.loading.refusal) {
    const retry = () => review.load(Boolean(review.sinceApproval));
    return h(
      "div.file-summary",
      refusalNotice(review.loading.refusal.message),
      review.sinceApproval
        ? h("a.btn", { href: href("review", task) }, "Show all changes")
        : h("button.btn", { onclick: retry }, "Try again"),
    );
  }
  if (review || !live.reviews) return loading();
  return hasLanded(task)
    ? empty({ icon: "done", title: `${task} has landed`, text: "There is nothing left to review." })
    : empty({
        icon: "diff",
        title: `There is no task ${task}`,
        text: "It may have landed or been removed.",
      });
}

/**
 * @param {Review} review
 * @param {Diff} diff
 */
function loaded(review, diff) {
  const placed = placeByFile(review);
  const elsewhere = placed.get(undefined);
  const close = () => {
    review.dialog = null;
  };
  const scroller = h(
    "div.review-scroll",
    { key: review.id, oncreate: (/** @type {Element} */ el) => followScrolling(review, el) },
    overview(review, diff),
    review.loadingNotes.notice(),
    elsewhere && section({ title: "Notes on other files" }, quotedNotes(review, elsewhere)),
    review.files.length === 0 && nothingChanged(diff),
    h(
      "div.files",
      review.drawnFiles
        .of(review.files)
        .map((file) => fileCard(review, file, placed.get(file) ?? [])),
    ),
  );
  const hasList = review.files.length > 0 && roomForList.matches;
  return [
    h("div.review-panes", hasList && fileList(review, placed, "beside"), scroller),
    verdictBar(review, diff),
    review.dialog === "approve" && approveDialog(review, diff),
    review.dialog === "request-changes" && changesDialog(review),
    review.dialog === "files" &&
      !hasList &&
      dialog({ label: "Files", onclose: close }, fileList(review, placed, "dialog")),
  ];
}

/** @param {Diff} diff */
const nothingChanged = ({ approved }) =>
  approved
    ? empty({ icon: "done", title: "Nothing new", text: "No file has changed since the approval." })
    : empty({ icon: "diff", title: "No changes yet", text: "Only committed work shows here." });

/**
 * Redraws only when another file reaches the top, which an onscroll handler would not.
 * @param {Review} review
 * @param {Element} scroller
 */
function followScrolling(review, scroller) {
  scroller.addEventListener("scroll", () => {
    const file = fileInView(review);
    if (file === review.current) return;
    review.current = file;
    redraw();
    queueMicrotask(() =>
      document.querySelector(".file-entry[aria-current]")?.scrollIntoView({ block: "nearest" }),
    );
  });
}
