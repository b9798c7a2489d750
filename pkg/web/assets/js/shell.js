import { sweepFetched } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { connection } from "./lib/live.js";
import { currentRoute, href } from "./lib/route.js";
import { session } from "./lib/session.js";
import { announcements } from "./ui/announce.js";
import { icon } from "./ui/icon.js";
import { views } from "./views.js";

/** @import { View } from "./views.js" */

export function shell() {
  const [id, ...args] = currentRoute();
  const current = views.find((view) => view.id === id) ?? views[0];
  const content = current.render(current.id === id ? args : []);
  setTitle(current);
  return h(
    "div.shell",
    { onupdate: sweepFetched },
    navigation(current),
    h("main.main", h("div.banners", banners()), h("div.view", { key: current.id }, content)),
    announcements(),
  );
}

/** @param {View} current */
function setTitle(current) {
  // Views count the same needs from different sides, so they are not added up.
  const waiting = Math.max(...views.map((view) => view.badge?.() ?? 0));
  const title = `${waiting ? `(${waiting}) ` : ""}${current.title} · ${session.repository}`;
  if (document.title !== title) document.title = title;
}

/** @param {View} current */
function navigation(current) {
  /** @param {View} view */
  const link = (view) => {
    const waiting = view.badge?.() ?? 0;
    const isCurrent = view.id === (current.parent ?? current.id);
    return h(
      "a.nav-link",
      { key: view.id, href: href(view.id), "aria-current": isCurrent ? "page" : null },
      icon(view.icon),
      h("span", view.title),
      waiting > 0 && h("span.badge", waiting, h("span.visually-hidden", " waiting for you")),
    );
  };
  return h(
    "nav.nav",
    { "aria-label": "Views" },
    h("div.brand", h("span.brand-mark", icon("tree")), h("span.truncate", session.repository)),
    views.filter((view) => view.listed?.() ?? true).map(link),
    h(
      "div.nav-state",
      { class: { offline: connection.offline } },
      connection.offline ? "Offline" : "Live",
    ),
  );
}

function banners() {
  /** @param {string} text */
  const banner = (text) => h("div.banner", { role: "alert" }, icon("alert"), h("p", text));
  if (connection.offline) {
    return [banner("Offline: the server is not answering, so what you see may be stale.")];
  }
  // Reloading is left to the person, who may be typing.
  const stale =
    session.stale &&
    h(
      "div.banner",
      { role: "alert" },
      icon("refresh"),
      h("p", "The server is now another version, or serves another repository."),
      h("button.btn", { onclick: () => location.reload() }, "Reload"),
    );
  return [stale, [...new Set(connection.problems.values())].map(banner)];
}
