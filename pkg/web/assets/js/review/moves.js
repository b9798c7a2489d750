// Getting from file to file, by the list, the viewed marks or the keyboard.

import { focusSoon, redraw } from "../lib/dom.js";
import { announce } from "../ui/announce.js";

/** @import { FileState } from "./file_state.js" */
/** @import { Review } from "./state.js" */

/** @param {FileState} file */
const cardOf = (file) => document.getElementById(file.id);

/** Where the scrolling area begins. */
const topEdge = () => document.querySelector(".review-scroll")?.getBoundingClientRect().top ?? 0;

/**
 * Opens a file and brings it to the top.
 * @param {Review} review
 * @param {FileState} file
 */
export async function goTo(review, file) {
  review.dialog = null;
  review.current = file;
  review.drawnFiles.include(review.files.indexOf(file));
  const loaded = file.show();
  const arrive = () => {
    if (review.current === file) cardOf(file)?.scrollIntoView();
  };
  focusSoon(`${file.id}-toggle`);
  queueMicrotask(arrive);
  // Until its lines are there, a file near the end cannot reach the top.
  await loaded;
  review.current = file;
  redraw();
  queueMicrotask(arrive);
}

/**
 * Closes a file. If that is done from within it, its header stays on screen.
 * @param {FileState} file
 */
export function fold(file) {
  const card = cardOf(file);
  if (card && card.getBoundingClientRect().top < topEdge()) card.scrollIntoView();
  file.open = false;
}

/**
 * A viewed file closes, and the next one to read opens.
 * @param {Review} review
 * @param {FileState} file
 * @param {boolean} viewed
 */
export function setViewed(review, file, viewed) {
  review.viewed.set(file.change, viewed);
  announce(`${review.viewedCount} of ${review.files.length} viewed`);
  if (!viewed) return file.show();
  fold(file);
  return nextUnread(review, file)?.show();
}

/**
 * @param {Review} review
 * @param {FileState} file
 */
const nextUnread = (review, file) =>
  review.files.slice(review.files.indexOf(file) + 1).find((other) => !review.isViewed(other));

/**
 * The file at the top of the screen.
 * @param {Review} review
 */
export function fileInView({ files }) {
  const edge = topEdge() + 24;
  let low = 0;
  for (let high = files.length - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if ((cardOf(files[middle])?.getBoundingClientRect().bottom ?? Infinity) > edge) high = middle;
    else low = middle + 1;
  }
  return files[low];
}

/**
 * j and k go to the next and the previous file, and v marks this one.
 * @param {Review} review
 * @param {KeyboardEvent} event
 */
export function handleShortcut(review, event) {
  const target = /** @type {Element} */ (event.target);
  const isTyping = target.closest("textarea, input:not([type=checkbox]), dialog");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const card = target.closest(".file");
  const box = card?.getBoundingClientRect();
  const isOnScreen = box && box.bottom > topEdge() && box.top < innerHeight;
  const file = isOnScreen ? review.files.find(({ id }) => id === card?.id) : fileInView(review);
  if (!file) return;

  const step = { j: 1, k: -1 }[event.key];
  let next = step ? review.files[review.files.indexOf(file) + step] : undefined;
  if (event.key === "v") {
    setViewed(review, file, !review.isViewed(file));
    next = review.isViewed(file) ? nextUnread(review, file) : file;
  }
  if (next) goTo(review, next);
}
