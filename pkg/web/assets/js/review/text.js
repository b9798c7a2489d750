import { h } from "../lib/dom.js";

// Control characters, and those that hide or reorder text, would let a line read as other than it runs.
const UNSEEN = /([^\P{Cc}\t]|[\u00ad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff])/u;

/**
 * Code or a path, with each unseen character shown by its code.
 * @param {string} text
 */
export function exact(text) {
  return text.split(UNSEEN).map((piece, at) => {
    if (at % 2 === 0) return piece;
    return h("span.unseen", `U+${piece.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`);
  });
}

/**
 * What someone typed, as they typed it, but with `code` and fenced blocks set apart.
 * @param {string} text
 */
export function typed(text) {
  return text.split(/\n?^```.*\n([\s\S]*?)\n```$\n?/m).map((block, at) => {
    if (at % 2) return h("pre", block);
    return block.split(/`([^`\n]+)`/).map((piece, i) => (i % 2 ? h("code", piece) : piece));
  });
}

/**
 * A git identity without its address.
 * @param {string} by
 */
export const nameOf = (by) => by.split(" <")[0];

/** @param {{added: number | null, removed: number | null}} counts */
export const lineCounts = ({ added, removed }) =>
  h(
    "span.line-counts",
    added ? h("span.plus", `+${added}`) : null,
    removed ? h("span.minus", `−${removed}`) : null,
  );

/**
 * The address of something about a task.
 * @param {string} task
 * @param {string} rest
 * @param {Record<string, string>} [query]
 */
export const taskApi = (task, rest, query) =>
  `/api/tasks/${encodeURIComponent(task)}/${rest}${query ? `?${new URLSearchParams(query)}` : ""}`;
