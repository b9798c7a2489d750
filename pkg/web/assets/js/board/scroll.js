// The board stays where the person has scrolled it. Browsers' own anchoring
// works only downwards, and not every browser has it.

import { afterRedraw } from "../lib/dom.js";

/** @typedef {"left" | "top"} Edge */

/**
 * What each scroller had first in view when it was last on the page, and how
 * far in. A bare distance would not do: far-off cards have only a guessed height.
 * @type {Map<string, {index: number, inset: number}>}
 */
const lastPlaces = new Map();

/** @type {(scroller: Element, child: Element, edge: Edge) => number} */
const insetOf = (scroller, child, edge) =>
  child.getBoundingClientRect()[edge] - scroller.getBoundingClientRect()[edge];

/**
 * Hooks for a scroller with an id, which then comes back as it was left.
 * @param {Edge} edge
 */
export const rememberScroll = (edge) => ({
  onremove: (/** @type {Element} */ el) => {
    const children = el.scrollTop || el.scrollLeft ? [...el.children] : [];
    const index = children.findIndex((child) => insetOf(el, child, edge) >= 0);
    if (index < 0) lastPlaces.delete(el.id);
    else lastPlaces.set(el.id, { index, inset: insetOf(el, children[index], edge) });
  },
  oncreate: (/** @type {Element} */ el) => {
    const place = lastPlaces.get(el.id);
    const child = place && el.children[place.index];
    if (!child) return;
    // Guessed heights that came true afterwards would push the place away.
    el.toggleAttribute("data-laid-out", true);
    el.scrollBy({ [edge]: insetOf(el, child, edge) - place.inset });
  },
});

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
