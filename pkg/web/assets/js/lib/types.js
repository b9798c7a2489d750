/** @typedef {import("../tasks/types.js").Task} Task */

/**
 * @typedef {object} Feeds
 * @property {import("../board/types.js").Todo[]} [todos]
 * @property {import("../board/types.js").Lane[]} [lanes]
 * @property {Task[]} [tasks]
 */

export {};
