// What there is to say of a file besides its lines.

import { h } from "../lib/dom.js";
import { byteSize, shortCommit } from "../lib/words.js";
import { command } from "../ui/copy.js";

/** @import { FileState } from "./file_state.js" */
/** @import { Change } from "./types.js" */

/** @type {Record<string, string>} */
const KINDS = {
  100644: "a plain file",
  100755: "executable",
  120000: "a symbolic link",
  160000: "a submodule",
};

/** @param {Change} change */
function modeFact({ oldMode, newMode }) {
  if (oldMode && newMode && oldMode !== newMode) {
    return `Was ${KINDS[oldMode]}, now ${KINDS[newMode]} (${oldMode} → ${newMode})`;
  }
  const mode = newMode || oldMode;
  if (mode === "120000") return "A symbolic link";
  return mode === "100755" && !oldMode && "Executable";
}

/**
 * Whether a file's lines end in CRLF: "all", "some" or "none" of those on screen.
 * @param {FileState} file
 */
export function crlfOf({ rows }) {
  const ended = rows.filter((row) => "kind" in row && !row.noNewline);
  const crlf = ended.filter((row) => "crlf" in row).length;
  if (crlf === 0) return "none";
  return crlf === ended.length ? "all" : "some";
}

/**
 * @param {FileState} file
 * @param {ReturnType<typeof crlfOf>} crlf
 */
export function facts({ change, content }, crlf) {
  const all = [
    modeFact(change),
    crlf === "all" && "Lines end in CRLF",
    content?.invalidUtf8 && "Not valid UTF-8: stray bytes show as \ufffd",
  ].filter(Boolean);
  const chips = all.map((fact) => h("li.chip", fact));
  return all.length > 0 && h("ul.file-facts", chips);
}

/**
 * What stands in for the lines of a file that has none to show.
 * @param {FileState} file
 */
export function summary({ change, content, diff }) {
  if (!content || content.hunks.length > 0) return null;
  /** @type {(before: string, after: string) => string} */
  const sides = (before, after) =>
    [change.oldId && before, change.newId && after].filter(Boolean).join(" → ");
  const sizes = sides(byteSize(content.oldSize), byteSize(content.newSize));
  /** @param {...import("../lib/dom.js").Child} parts */
  const say = (...parts) => h("div.file-summary", parts);
  switch (content.omitted) {
    case "binary":
      return say(h("p", `Binary file, ${sizes}`));
    case "submodule":
      return say(
        h("p", `Submodule at ${sides(shortCommit(change.oldId), shortCommit(change.newId))}`),
      );
    case "too_large":
      return say(
        h("p", `Too large to show here: ${sizes}`),
        command(`git arbor diff ${diff.task}`),
      );
    default:
      return say(h("p", change.oldId === change.newId ? "Its content is unchanged" : "Empty file"));
  }
}
