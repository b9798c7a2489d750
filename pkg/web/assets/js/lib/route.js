// The address names the view and what is open in it: #tasks/upload.

import { redraw } from "./dom.js";

/** @returns {string[]} the view's id, and then its arguments */
export function currentRoute() {
  const parts = location.hash.slice(1).split("/");
  try {
    return parts.map(decodeURIComponent);
  } catch {
    return parts;
  }
}

/** @param {...(string | number)} parts */
export const href = (...parts) => `#${parts.map(encodeURIComponent).join("/")}`;

/** @param {...(string | number)} parts */
export function go(...parts) {
  location.hash = href(...parts);
  redraw();
}
