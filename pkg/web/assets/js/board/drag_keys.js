// The keyboard on a card: the arrows go from card to card, or carry the card
// that Space has lifted by its grip.

import { focusSoon } from "../lib/dom.js";
import { announce } from "../ui/announce.js";
import { glide } from "./drag_motion.js";
import { locate, NEW_LANE } from "./model.js";
import { describePlace, dropCard, liftCard, moves, putBack, shownColumns } from "./moves.js";

/** @type {Record<string, {across: number, down: number} | undefined>} */
const STEPS = {
  ArrowLeft: { across: -1, down: 0 },
  ArrowRight: { across: 1, down: 0 },
  ArrowUp: { across: 0, down: -1 },
  ArrowDown: { across: 0, down: 1 },
  Home: { across: 0, down: -Infinity },
  End: { across: 0, down: Infinity },
};

/** @type {(value: number, highest: number) => number} */
const clamp = (value, highest) => Math.max(0, Math.min(value, highest));

/** @param {number} id */
export const heldByKeyboard = (id) => moves.lift?.by === "keyboard" && moves.lift.id === id;

/** @param {number} id */
export function toggleLift(id) {
  if (heldByKeyboard(id)) return dropCard();
  const { columns } = liftCard(id, "keyboard");
  announce(`Lifted #${id}, ${describePlace(columns, id)}.`);
}

/**
 * @param {KeyboardEvent} event
 * @param {number} id
 */
export function cardKey(event, id) {
  if (event.key === "Escape" && heldByKeyboard(id)) return glide(id, putBack);
  const step = STEPS[event.key];
  if (!step || event.altKey || event.metaKey || event.ctrlKey) return;
  event.preventDefault();

  const lift = heldByKeyboard(id) ? moves.lift : undefined;
  const columns = shownColumns().filter((column) => lift || column.todos.length);
  const place = locate(columns, id);
  if (!place) return;
  const column = columns[clamp(columns.indexOf(place.column) + step.across, columns.length - 1)];
  if (!lift) {
    const next = column.todos[clamp(place.index + step.down, column.todos.length - 1)];
    const onGrip = /** @type {Element} */ (event.target).matches(".card-grip");
    if (column.id !== NEW_LANE) focusSoon(`${onGrip ? "grip" : "open"}-${next.id}`);
    return;
  }
  const others = column.todos.filter((todo) => todo.id !== id);
  const before = others[clamp(place.index + step.down, others.length)]?.id;
  glide(id, () => {
    lift.target = { id, lane: column.id, before };
  });
  announce(describePlace(shownColumns(), id));
}
