import { h, redraw } from "../lib/dom.js";
import { connection } from "../lib/live.js";
import { refusalNotice } from "./action.js";
import { empty, loading, page } from "./page.js";

/** @typedef {import("../views.js").View["render"]} Render */

/**
 * A view whose modules are fetched when it is first shown.
 * @param {string} title
 * @param {() => Promise<Render>} load
 * @returns {{title: string, render: Render}}
 */
export function onDemand(title, load) {
  /** @type {Render | undefined} */
  let render;
  // A browser does not ask again for a module that failed, until the page is reloaded.
  // Reloading without a server would leave only the browser's error page.
  const failure = () =>
    page(
      { title },
      refusalNotice("This view could not be loaded: the server has stopped, or is a new version."),
      h(
        "div",
        h(
          "button.btn",
          { disabled: connection.offline, onclick: () => location.reload() },
          "Reload",
        ),
      ),
    );
  const waiting = () =>
    page(
      { title },
      empty({
        icon: "clock",
        title: "Waiting for the server",
        text: "This view loads once it is back.",
      }),
    );
  const start = async () => {
    render = () => page({ title }, loading());
    render = await load().catch(() => failure);
    redraw();
  };
  return {
    title,
    render(args) {
      if (!render && !connection.offline) start();
      return (render ?? waiting)(args);
    },
  };
}
