// Which columns show. The hidden ones are remembered, so that a new lane shows.

import { h } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { icon } from "../ui/icon.js";
import { popover } from "../ui/popover.js";
import { allLanes } from "./model.js";

/** Repositories take turns on one port, and so share the browser's storage. */
const KEY = `arbor.hiddenLanes.${session.repository}`;

const hidden = new Set(localStorage.getItem(KEY)?.match(/\d+/g)?.map(Number));

/** @param {number} lane */
export const isShown = (lane) => !hidden.has(lane);

/**
 * @param {number[]} lanes
 * @param {boolean} shown
 */
export function setShown(lanes, shown) {
  for (const lane of lanes) {
    if (shown) hidden.delete(lane);
    else hidden.add(lane);
  }
  localStorage.setItem(KEY, [...hidden].join(" "));
}

export function laneFilter() {
  const lanes = allLanes();
  const ids = lanes.map((lane) => lane.id);
  const showing = ids.filter(isShown).length;
  const part = showing < ids.length && `${showing} of ${ids.length}`;
  return popover(
    {
      id: "lane-filter",
      label: part ? `Lanes, ${part} shown` : "Lanes",
      button: "button.btn",
      face: [icon("filter"), "Lanes", part && h("span.chip.accent", part)],
    },
    () => [choice("All", ids), h("hr"), lanes.map((lane) => choice(lane.name, [lane.id]))],
  );
}

/**
 * @param {string} name
 * @param {number[]} lanes
 */
function choice(name, lanes) {
  const all = lanes.every(isShown);
  return h(
    "label.menu-item",
    { key: lanes[0] },
    h("input", {
      type: "checkbox",
      checked: all,
      onchange: () => setShown(lanes, !all),
      onupdate: (/** @type {HTMLInputElement} */ el) => {
        el.indeterminate = !all && lanes.some(isShown);
      },
    }),
    h("span.truncate", name),
  );
}
