import { h, redraw } from "../lib/dom.js";
import { refusalNotice } from "./action.js";
import { loading, page } from "./page.js";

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
  const failure = () =>
    page(
      { title },
      refusalNotice("This view could not be loaded: the server has stopped, or is a new version."),
      h("div", h("button.btn", { onclick: () => location.reload() }, "Reload")),
    );
  const start = async () => {
    render = () => page({ title }, loading());
    render = await load().catch(() => failure);
    redraw();
  };
  return {
    title,
    render(args) {
      if (!render) start();
      return render?.(args);
    },
  };
}
