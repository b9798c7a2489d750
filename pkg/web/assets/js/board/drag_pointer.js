// Dragging a card with a mouse, or with a finger after a short press.

import { redraw } from "../lib/dom.js";
import { glide, scrollAtEdges } from "./drag_motion.js";
import { dropCard, liftCard, moves, putBack } from "./moves.js";

/** @import { Lift } from "./moves.js" */
/** @import { Move } from "./types.js" */
/** @typedef {{x: number, y: number}} Point */

const PRESS_MS = 250;
/** How far a pointer may wander and still be pressing rather than moving. */
const SLACK = { mouse: 4, touch: 10 };

/**
 * Keeps a finger that holds a card from scrolling. Browsers heed only a
 * listener that was there before the finger came down.
 * @param {HTMLElement} board
 */
export function holdTouches(board) {
  /** @param {Event} event */
  const hold = (event) => {
    if (moves.lift?.by === "pointer" && event.cancelable) event.preventDefault();
  };
  board.addEventListener("touchmove", hold, { passive: false });
  board.addEventListener("contextmenu", hold);
}

/** @param {PointerEvent} down */
export function pressCard(down) {
  if (down.button !== 0 || !down.isPrimary) return;
  const card = /** @type {HTMLElement} */ (down.currentTarget);
  const start = { x: down.clientX, y: down.clientY };
  const at = { ...start };
  const byMouse = down.pointerType === "mouse";
  const listening = new AbortController();
  /** @type {ReturnType<typeof carry> | undefined} */
  let carried;

  const begin = () => {
    if (card.isConnected) carried = carry(card, start, at);
  };
  const timer = byMouse ? 0 : setTimeout(begin, PRESS_MS);
  const wandered = () => Math.hypot(at.x - start.x, at.y - start.y);
  let moved = false;

  /** @param {boolean} drop */
  const end = (drop) => {
    clearTimeout(timer);
    listening.abort();
    carried?.(drop && moved);
  };
  /** @type {<K extends keyof WindowEventMap>(type: K, hear: (event: WindowEventMap[K]) => void) => void} */
  const on = (type, hear) => addEventListener(type, hear, { signal: listening.signal });

  on("pointermove", (event) => {
    if (event.pointerId !== down.pointerId) return;
    Object.assign(at, { x: event.clientX, y: event.clientY });
    if (wandered() < (byMouse ? SLACK.mouse : SLACK.touch)) return;
    if (!carried && !byMouse) return end(false);
    if (!moved) swallowClick();
    moved = true;
    if (!carried) begin();
  });
  on("pointerup", (event) => event.pointerId === down.pointerId && end(true));
  on("pointercancel", (event) => event.pointerId === down.pointerId && end(false));
  on("keydown", (event) => event.key === "Escape" && end(false));
  on("blur", () => end(false));
}

/** Letting go after a drag is not a click on the card. */
function swallowClick() {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  /** @param {Event} event */
  const swallow = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", swallow, options);
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => setTimeout(() => listening.abort()), options);
  }
  addEventListener("pointerdown", () => listening.abort(), options);
}

/**
 * Has a likeness of the card follow the pointer.
 * @param {HTMLElement} card
 * @param {Point} start
 * @param {Point} at kept up to date by the caller
 * @returns {(drop: boolean) => void} lets go
 */
function carry(card, start, at) {
  const board = /** @type {HTMLElement} */ (card.closest(".board"));
  const likeness = likenessOf(card);
  const lift = liftCard(Number(card.dataset.id), "pointer");

  const aim = () => {
    const target = targetAt(board, lift, at);
    if (target?.lane === lift.target?.lane && target?.before === lift.target?.before) return;
    lift.target = target;
    redraw();
  };
  let last = performance.now();
  let frame = requestAnimationFrame(function follow(now) {
    likeness.style.translate = `${at.x - start.x}px ${at.y - start.y}px`;
    if (at.x !== start.x || at.y !== start.y) {
      scrollAtEdges(board, columnAt(board, at)?.querySelector(".cards"), at, now - last);
      aim();
    }
    last = now;
    frame = requestAnimationFrame(follow);
  });

  return (drop) => {
    cancelAnimationFrame(frame);
    aim();
    glide(lift.id, drop ? dropCard : putBack, likeness.getBoundingClientRect());
    likeness.remove();
  };
}

/** @param {HTMLElement} card */
function likenessOf(card) {
  const { left, top, width } = card.getBoundingClientRect();
  const likeness = /** @type {HTMLElement} */ (card.cloneNode(true));
  for (const named of [likeness, ...likeness.querySelectorAll("[id]")]) named.removeAttribute("id");
  likeness.classList.add("carried");
  likeness.inert = true;
  Object.assign(likeness.style, { left: `${left}px`, top: `${top}px`, width: `${width}px` });
  document.body.append(likeness);
  return likeness;
}

/**
 * A column reaches to the foot of the board, and across the gap after it.
 * @param {HTMLElement} board
 * @param {Point} at
 */
function columnAt(board, { x, y }) {
  const { left, top } = board.getBoundingClientRect();
  if (x < left || y < top) return undefined;
  const columns = [.../** @type {NodeListOf<HTMLElement>} */ (board.querySelectorAll(".column"))];
  return columns.find((column) => x < column.getBoundingClientRect().right + 6);
}

/**
 * A card gives up its place to the one dropped on it, so going down its own
 * column a card lands below the one under the pointer, and otherwise above.
 * @param {HTMLElement} board
 * @param {Lift} lift
 * @param {Point} at
 * @returns {Move | undefined}
 */
function targetAt(board, { id }, at) {
  const column = columnAt(board, at);
  if (!column) return undefined;
  const cards = [.../** @type {NodeListOf<HTMLElement>} */ (column.querySelectorAll("[data-id]"))];
  const own = cards.findIndex((card) => Number(card.dataset.id) === id);
  const under = cards.findIndex((card) => at.y < card.getBoundingClientRect().bottom);
  if (own >= 0 && (under === own || (under < 0 && own === cards.length - 1))) return undefined;
  const below = cards[own >= 0 && under > own ? under + 1 : under];
  return { id, lane: Number(column.dataset.lane), before: below && Number(below.dataset.id) };
}
