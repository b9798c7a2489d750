import { h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { count } from "../lib/words.js";
import { empty, loading, page } from "../ui/page.js";
import { column, newLaneColumn } from "./column.js";
import { followVanishedLane } from "./composer.js";
import { holdTouches } from "./drag_pointer.js";
import { laneFilter } from "./filter.js";
import { NEW_LANE } from "./model.js";
import { moves, shownColumns } from "./moves.js";
import { todoDialog } from "./todo_dialog.js";

/** @type {import("../views.js").View} */
export const todosView = { id: "todos", title: "Todos", icon: "board", render };

const MOVE_HELP = "Space lifts the card and drops it. The arrows move it. Escape puts it back.";

/** @param {string[]} args the number of the todo that is open, if one is */
function render([open]) {
  if (!live.todos || !live.lanes) return page({ title: "Todos" }, loading());
  followVanishedLane();
  const total = h("span.board-total", count(live.todos.length, "todo"));
  return page(
    { title: "Todos", actions: [live.todos.length > 0 && total, laneFilter()], fill: true },
    board(),
    h("p", { id: "move-help", hidden: true }, MOVE_HELP),
    /^\d+$/.test(open) && todoDialog(Number(open)),
  );
}

function board() {
  const columns = shownColumns();
  if (columns.length === 1) {
    return empty({
      icon: "filter",
      title: "Every column is hidden",
      text: "Choose the ones to show under Lanes.",
    });
  }
  return h(
    "div.board",
    { class: { dragging: moves.lift?.by === "pointer" }, oncreate: holdTouches },
    columns.map((each) => (each.id === NEW_LANE ? newLaneColumn(each) : column(each))),
  );
}
