const ESCAPE = String.fromCharCode(27);
const COLOURS = new RegExp(`${ESCAPE}\\[[0-9;?]*[A-Za-z]`, "g");

/**
 * Drops colour codes, and what a progress line overwrote.
 * @param {string} text
 */
export const asOnScreen = (text) =>
  text
    .replace(COLOURS, "")
    .split(/\r*\n/)
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n")
    .trimEnd();
