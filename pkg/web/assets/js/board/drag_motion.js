import { afterRedraw } from "../lib/dom.js";

/** How near an edge scrolling begins, in pixels, and its top speed in pixels a millisecond. */
const EDGE = 56;
const SPEED = 0.9;
const GLIDE = { duration: 160, easing: "ease-out" };

/**
 * Scrolls the board sideways, and a column's cards up or down, while a card is held near an edge.
 * @param {Element} board
 * @param {Element | null | undefined} cards
 * @param {{x: number, y: number}} at
 * @param {number} elapsed milliseconds since the last call
 */
export function scrollAtEdges(board, cards, at, elapsed) {
  /** @param {number} distance */
  const pull = (distance) => Math.min(1, Math.max(0, 1 - distance / EDGE)) ** 2;
  /** @type {(position: number, low: number, high: number) => number} */
  const step = (position, low, high) =>
    Math.round((pull(high - position) - pull(position - low)) * SPEED * Math.min(elapsed, 50));

  const { left, right } = board.getBoundingClientRect();
  board.scrollBy(step(at.x, left, right), 0);
  const box = cards?.getBoundingClientRect();
  if (box) cards?.scrollBy(0, step(at.y, box.top, box.bottom));
}

/**
 * Makes a change that moves a card, and slides the cards to their new places.
 * @param {number} id the card's, which is kept in view
 * @param {() => void} change
 * @param {DOMRect} [from] where the card is seen, if not in its column
 */
export function glide(id, change, from) {
  const before = new Map(
    [...document.querySelectorAll(".board .card")].map((card) => [card.id, placeOf(card)]),
  );
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  change();
  afterRedraw(() => {
    const moved = document.getElementById(`card-${id}`);
    moved?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (still) return;
    const slides = [...document.querySelectorAll(".board .card")].map((card) => {
      const [was, now, box] = [before.get(card.id), placeOf(card), card.getBoundingClientRect()];
      if (card === moved && from) return { card, x: from.left - box.left, y: from.top - box.top };
      const seen = was?.list === now.list && box.bottom > 0 && box.top < innerHeight;
      return { card, x: 0, y: seen ? was.top - now.top : 0 };
    });
    for (const { card, x, y } of slides) {
      if (x || y) card.animate({ translate: [`${x}px ${y}px`, "0 0"] }, GLIDE);
    }
  });
}

/** @param {Element} card */
const placeOf = (card) => ({
  list: card.parentElement,
  top: /** @type {HTMLElement} */ (card).offsetTop,
});
