import { h } from "./dom.js";

/** @param {string} iso */
const secondsSince = (iso) => Math.max(0, Math.floor((Date.now() - Date.parse(iso)) / 1000));

/**
 * An age as the command line prints it: 5m, 2h, 41d.
 * @param {string} iso
 */
export function age(iso) {
  const minutes = Math.floor(secondsSince(iso) / 60);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h`;
  return `${Math.floor(minutes / (24 * 60))}d`;
}

/** @param {string} iso */
const ago = (iso) => (age(iso) === "now" ? "just now" : `${age(iso)} ago`);

/** @param {string} iso */
const exactly = (iso) => ({ datetime: iso, title: new Date(iso).toLocaleString() });

/**
 * How long ago, with the exact time as its tooltip.
 * @param {string} iso
 */
export const moment = (iso) => h("time", exactly(iso), ago(iso));

/**
 * The same, as short as the end of a row needs it.
 * @param {string} iso
 */
export const rowAge = (iso) => h("time.task-age", exactly(iso), age(iso));

/**
 * A running clock, such as 3:07.
 * @param {string} iso when it started
 */
export function stopwatch(iso) {
  const seconds = secondsSince(iso);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
