import { h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { loading, page } from "../ui/page.js";

/** @type {import("../views.js").View} */
export const todosView = {
  id: "todos",
  title: "Todos",
  icon: "board",
  render: () =>
    page({ title: "Todos" }, live.todos?.map((todo) => h("p", todo.subject)) ?? loading()),
};
