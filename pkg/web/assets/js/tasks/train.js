import { h, redraw } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { href } from "../lib/route.js";
import { stopwatch } from "../lib/time.js";
import { count, shortCommit } from "../lib/words.js";
import { icon } from "../ui/icon.js";
import { section } from "../ui/page.js";
import { duration, usualGateMs } from "./landings.js";

/** @import { Ticket } from "../lib/types.js" */
/** @import { Tone } from "./types.js" */

/** @type {Record<string, {label: string, tone: Tone, icon?: import("../ui/icon.js").IconName, why?: string}>} */
const STATES = {
  waiting: { label: "Waiting", tone: "muted" },
  building: { label: "Rebasing", tone: "info" },
  built: { label: "Waiting for a gate", tone: "muted" },
  gating: { label: "Gating", tone: "info" },
  passed: { label: "Passed", tone: "good", icon: "check", why: "Waits for those ahead" },
  failed: { label: "Failed", tone: "bad", icon: "x", why: "Work ahead may be at fault" },
  aside: { label: "Set aside", tone: "warn", icon: "conflict", why: "Conflicts with work ahead" },
  landing: { label: "Landing", tone: "good", icon: "check" },
};

let clock = 0;

export function train() {
  const tickets = live.queue ?? [];
  if (tickets.length === 0) {
    const text = ["Nothing is merging. A task joins the train with ", h("code", "git arbor merge")];
    return section({ title: "Train" }, h("p.panel.quiet-panel", text, "."));
  }
  const gating = tickets.filter((ticket) => ticket.state === "gating").length;
  const usual = usualGateMs();
  const note = [
    count(tickets.length, "task"),
    gating > 0 && `${gating} gating`,
    usual >= 1000 && `a gate usually takes ${duration(usual)}`,
  ];
  const bases = [...new Set(tickets.map((ticket) => ticket.base))];
  return section(
    { title: "Train", note: note.filter(Boolean).join(" · ") },
    h(
      "div.panel",
      {
        oncreate: () => {
          clock = setInterval(() => document.hidden || redraw(), 1000);
        },
        onremove: () => clearInterval(clock),
      },
      bases.map((base) => track(tickets.filter((ticket) => ticket.base === base))),
    ),
  );
}

/** @param {Ticket[]} tickets those for one base, front first */
function track(tickets) {
  const [{ base, onto, buildsOnTask }] = tickets;
  return h(
    "ol.track",
    { key: base, "aria-label": `Landing on ${base}` },
    h(
      "li.car.terminus",
      { class: { coupled: !isUncoupled(tickets[0]) } },
      h("span.car-node", icon("tree")),
      h(
        "span.car-body",
        h("span.task-name.truncate", base),
        onto && !buildsOnTask && h("span.car-note.mono", shortCommit(onto)),
      ),
    ),
    tickets.map((ticket, place) => car(ticket, tickets[place + 1], tickets)),
  );
}

/** @param {Ticket} ticket */
const isUncoupled = (ticket) => ticket.trial || ["waiting", "aside"].includes(ticket.state);

/**
 * @param {Ticket} ticket
 * @param {Ticket | undefined} behind
 * @param {Ticket[]} tickets
 */
function car(ticket, behind, tickets) {
  const state = STATES[ticket.state] ?? { label: ticket.state, tone: "muted" };
  const voucher = tickets.find((other) => other.covers.includes(ticket.task));
  const coupled = behind?.buildsOnTask === ticket.task && !isUncoupled(behind);
  const place = `${ticket.state === "waiting" ? "Behind" : "On"} ${ticket.buildsOn}`;
  const notes = [
    ticket.trial ? "A check: it will not land" : ticket.state !== "aside" && place,
    state.why,
    ticket.alone && "Gates alone",
    ticket.covers.length > 0 && `Gates ${ticket.covers.join(", ")} too`,
  ];
  const label =
    voucher && ticket.state === "built" ? `In the gate of ${voucher.task}` : state.label;
  // A worktree that is no task's can be submitted, and has no dialog.
  const isTask = live.tasks?.some((task) => task.task === ticket.task);
  return h(
    "li.car",
    { key: ticket.task, class: { [state.tone]: true, coupled }, "data-state": ticket.state },
    h("span.car-node", state.icon && icon(state.icon)),
    h(
      "a.car-body",
      { id: `car-${ticket.task}`, href: isTask && href("tasks", ticket.task) },
      h("span.task-name.truncate", ticket.task),
      h("span.car-state", label, " ", h("span.car-clock", stopwatch(ticket.since))),
      notes.map((note) => note && h("span.car-note", note)),
    ),
  );
}
