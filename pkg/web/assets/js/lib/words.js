/**
 * @param {number} n
 * @param {string} noun one that takes an s
 */
export const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** @param {string} commit */
export const shortCommit = (commit) => commit.slice(0, 7);
