import { h } from "../lib/dom.js";
import { live } from "../lib/live.js";

/**
 * Markdown that the server has rendered. Pass nothing else: it is not escaped.
 * @param {string} html
 */
export function markdown(html) {
  const onupdate = html.includes("data-todo") && resolveMentions;
  return h("div.markdown", { html, dir: "auto", onupdate });
}

/**
 * A mention links to its todo while that is on the list, and is struck through after.
 * @param {HTMLElement} root
 */
function resolveMentions(root) {
  for (const link of root.querySelectorAll("a[data-todo]")) {
    const id = Number(link.getAttribute("data-todo"));
    const todo = live.todos?.find((candidate) => candidate.id === id);
    link.classList.toggle("gone", !todo);
    link.setAttribute("title", todo ? todo.subject : "No longer on the list");
    if (todo) link.setAttribute("href", `#todos/${id}`);
    else link.removeAttribute("href");
  }
}
