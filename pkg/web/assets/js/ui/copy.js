import { h } from "../lib/dom.js";
import { toast } from "./announce.js";
import { icon } from "./icon.js";

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${text}`);
  } catch {
    // Browsers keep the clipboard from a page served over plain HTTP.
    prompt("Copy this:", text);
  }
}

/**
 * A command line that a click copies.
 * @param {string} line
 */
export const command = (line) =>
  h(
    "button.command",
    { type: "button", "aria-label": `Copy ${line}`, onclick: () => copy(line) },
    h("code", line),
    icon("copy"),
  );
