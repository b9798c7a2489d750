// The board stays where the person has scrolled it. Browsers' own anchoring
// works only downwards, and on an iPhone not at all.

import { afterRedraw } from "../lib/dom.js";

/** @typedef {"left" | "top"} Edge */

/** Where each scroller stood when it was last on the page. @type {Map<string, ScrollToOptions>} */
const lastPlaces = new Map();

/** Hooks for a scroller with an id, which then comes back as it was left. */
export const rememberScroll = {
  onremove: (/** @type {Element} */ el) =>
    lastPlaces.set(el.id, { left: el.scrollLeft, top: el.scrollTop }),
  oncreate: (/** @type {Element} */ el) => {
    const place = lastPlaces.get(el.id);
    if (place) el.scrollTo(place);
  },
};

/** Keeps what is in view in view, whatever the drawing under way adds or takes before it. */
export function anchorScroll() {
  const board = document.getElementById("board");
  if (!board) return;
  if (board.scrollLeft > 0) anchor(board, "left");
  for (const cards of board.querySelectorAll(".cards")) {
    if (cards.scrollTop > 0) anchor(cards, "top");
  }
}

/**
 * @param {Element} scroller
 * @param {Edge} edge
 */
function anchor(scroller, edge) {
  const far = edge === "top" ? "bottom" : "right";
  const frame = scroller.getBoundingClientRect();
  const seen = [...scroller.children]
    .map((child) => ({ child, box: child.getBoundingClientRect() }))
    .filter(({ box }) => box[far] > frame[edge] && box[edge] < frame[far]);
  afterRedraw(() => {
    const slid = scroller.getBoundingClientRect()[edge] - frame[edge];
    const shifts = seen
      .filter(({ child }) => child.isConnected)
      .map(({ child, box }) => child.getBoundingClientRect()[edge] - box[edge] - slid)
      .sort((a, b) => a - b);
    // The median, because a card in view may be the one that was sent far away.
    const shift = shifts[shifts.length >> 1];
    if (Math.abs(shift) >= 1) scroller.scrollBy({ [edge]: shift });
  });
}
