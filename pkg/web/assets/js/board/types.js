/**
 * @typedef {object} Todo
 * @property {number} id
 * @property {string} subject
 * @property {string} detail
 * @property {string} detailHtml
 * @property {number} position
 * @property {number | null} lane
 * @property {number[]} blockedBy
 * @property {number[]} blocks
 * @property {string | null} task the task that holds it
 * @property {string | null} from the task that it came up in
 * @property {{name: string, size: number}[]} files
 * @property {{id: number, gone: boolean}[]} mentions
 * @property {boolean} stale
 * @property {number} revision
 * @property {string} [createdAt]
 * @property {string} [problem] why its file cannot be read
 */

/**
 * @typedef {object} Lane
 * @property {number} id
 * @property {string} name
 */

/** @typedef {Lane & {todos: Todo[]}} Column */

/**
 * @typedef {object} Move
 * @property {number} id the todo that moves
 * @property {number} lane the column that it goes to
 * @property {number} [before] the todo that it goes above; without one, the bottom
 */

export {};
