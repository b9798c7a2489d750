import { h } from "../lib/dom.js";
import { icon } from "./icon.js";

/** @import { Child } from "../lib/dom.js" */

/**
 * A view's frame. Its content scrolls in a column of reading width, unless
 * `fill` gives it the whole area to arrange.
 * @param {{title: Child, actions?: Child, fill?: boolean}} options
 * @param {...Child} content
 */
export function page({ title, actions, fill }, ...content) {
  return h(
    "div.page",
    h("header.page-head", h("h1", title), h("div.page-actions", actions)),
    fill ? content : h("div.page-scroll", h("div.page-body", content)),
  );
}

/**
 * @param {{title: string, note?: Child}} heading
 * @param {...Child} content
 */
export function section({ title, note }, ...content) {
  return h(
    "section.section",
    { "aria-label": title },
    h("header.section-head", h("h2", title), h("span.muted", note)),
    content,
  );
}

/**
 * What a view shows when it has nothing to list.
 * @param {{icon: import("./icon.js").IconName, title: string, text: Child}} state
 */
export function empty(state) {
  return h("div.empty", icon(state.icon), h("h2", state.title), h("p", state.text));
}

export const loading = () => h("p.loading", { role: "status" }, "Loading…");
