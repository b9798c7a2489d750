import { h } from "../lib/dom.js";
import { icon } from "../ui/icon.js";
import { noteCount, statusMark } from "./file.js";
import { goTo } from "./moves.js";
import { countOpen } from "./placement.js";
import { exact } from "./text.js";

/** @import { FileState } from "./file_state.js" */
/** @import { Review } from "./state.js" */

/**
 * The changed files under their folders, with a filter. It is drawn in one
 * place at a time: beside the diff, or in a dialog where there is no room.
 * @param {Review} review
 * @param {ReturnType<typeof import("./placement.js").placeByFile>} placed
 * @param {"beside" | "dialog"} place
 */
export function fileList(review, placed, place) {
  const wanted = review.filter.trim().toLowerCase();
  const matches = review.files.filter((file) => file.change.path.toLowerCase().includes(wanted));
  const folders = Map.groupBy(review.drawnFiles.of(matches), ({ change }) =>
    change.path.replace(/\/?[^/]*$/, ""),
  );
  const rows = [...folders].flatMap(([folder, files]) => [
    h("li.file-folder", { key: `/${folder}` }, icon("folder"), h("span", exact(folder || "/"))),
    ...files.map((file) => entry(review, file, countOpen(placed.get(file) ?? []), place)),
  ]);
  return h(
    "nav.file-list",
    { "aria-label": "Changed files" },
    h("input.input", {
      type: "search",
      placeholder: "Filter files",
      "aria-label": "Filter files",
      value: review.filter,
      oninput: (/** @type {any} */ { target }) => {
        review.filter = target.value;
      },
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (event.key !== "Enter" || !matches[0]) return;
        event.preventDefault();
        goTo(review, matches[0]);
      },
    }),
    matches.length > 0 ? h("ul", rows) : h("p.muted", "No file matches."),
  );
}

/**
 * @param {Review} review
 * @param {FileState} file
 * @param {number} openNotes
 * @param {string} place
 */
function entry(review, file, openNotes, place) {
  const { change } = file;
  const seen = review.viewed.of(change);
  const isCurrent = review.current === file;
  /** @type {(name: "check" | "refresh", label: string) => any} */
  const mark = (name, label) =>
    h(
      "span.file-seen",
      { class: seen, role: "img", "aria-label": label, title: label },
      icon(name),
    );
  return file.entry.of([seen, isCurrent, openNotes, place], () =>
    h(
      "li",
      { key: file.id },
      h(
        "button.file-entry",
        {
          title: change.path,
          "aria-current": isCurrent ? "true" : null,
          onclick: () => goTo(review, file),
        },
        statusMark(change),
        h("span.truncate", exact(change.path.slice(change.path.lastIndexOf("/") + 1))),
        noteCount(openNotes),
        seen === "viewed" && mark("check", "Viewed"),
        seen === "changed" && mark("refresh", "Changed since viewed"),
      ),
    ),
  );
}
