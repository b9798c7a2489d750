import { h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { go } from "../lib/route.js";
import { count } from "../lib/words.js";
import { icon } from "../ui/icon.js";
import { empty, loading, page } from "../ui/page.js";
import { popover } from "../ui/popover.js";
import { refuseStrayFiles } from "./attachments.js";
import { column, newLaneColumn } from "./column.js";
import { followVanishedLane } from "./composer.js";
import { holdTouches } from "./drag_pointer.js";
import { laneFilter } from "./filter.js";
import { findLane, NEW_LANE } from "./model.js";
import { moves, shownColumns } from "./moves.js";
import { anchorScroll, rememberScroll } from "./scroll.js";
import { todoDialog } from "./todo_dialog.js";
import { clearSearch, todoSearch } from "./todo_search.js";
import "./shortcuts.js";

/** @type {import("../views.js").View} */
export const todosView = { id: "todos", title: "Todos", icon: "board", render };

const MOVE_HELP = "Space lifts the card and drops it. The arrows move it. Escape puts it back.";

/** @param {string[]} args the number of the todo that is open, if one is */
function render([open]) {
  if (!live.todos || !live.lanes) return page({ title: "Todos" }, loading());
  followVanishedLane();
  const total = h("span.board-total", count(live.todos.length, "todo"));
  return page(
    {
      title: "Todos",
      actions: [live.todos.length > 0 && [total, finder()], laneFilter()],
      fill: true,
    },
    damage(),
    board(),
    h("p", { id: "move-help", hidden: true }, MOVE_HELP),
    /^\d+$/.test(open) && todoDialog(Number(open)),
  );
}

function damage() {
  const problems = live.backlogProblems ?? [];
  return (
    problems.length > 0 &&
    h("div.notice.warn.board-damage", { role: "alert" }, icon("alert"), h("p", problems.join("\n")))
  );
}

const finder = () =>
  popover(
    {
      id: "find-todo",
      label: "Find a todo",
      button: "button.btn",
      face: [icon("search"), h("span", "Find"), h("kbd", "/")],
      onopen: clearSearch,
    },
    () =>
      todoSearch({ pick: ({ id }) => go("todos", id), note: ({ lane }) => findLane(lane)?.name }),
  );

/** What the columns were last drawn from. @type {unknown[]} */
let drawnFrom = [];

function board() {
  const sources = [live.todos, live.lanes, moves.lift];
  if (sources.some((source, index) => source !== drawnFrom[index])) anchorScroll();
  drawnFrom = sources;

  const columns = shownColumns();
  if (columns.length === 1) {
    return empty({
      icon: "filter",
      title: "Every column is hidden",
      text: "Choose the ones to show under Lanes.",
    });
  }
  const scroll = rememberScroll("left");
  return h(
    "div.board",
    {
      id: "board",
      class: { dragging: moves.lift?.by === "pointer" },
      oncreate: (/** @type {HTMLElement} */ el) => {
        holdTouches(el);
        refuseStrayFiles(el);
        scroll.oncreate(el);
      },
      onremove: (/** @type {HTMLElement} */ el) => {
        moves.lift = undefined;
        scroll.onremove(el);
      },
    },
    columns.map((each) => (each.id === NEW_LANE ? newLaneColumn(each) : column(each))),
  );
}
