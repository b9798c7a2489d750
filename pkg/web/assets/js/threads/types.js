/**
 * @typedef {object} ThreadSummary
 * @property {string | null} task null for the product thread
 * @property {string} subject
 * @property {string} status
 * @property {number | null} todo
 * @property {string | null} parent
 * @property {string | null} stage
 * @property {string[]} running the runs that are under way
 * @property {number} last the number of its newest message
 * @property {string | null} updatedAt
 * @property {string} [problem] why it cannot be read
 */

/**
 * @typedef {object} Message
 * @property {number} seq
 * @property {string} at
 * @property {string} kind
 * @property {string} from
 * @property {string} speaker
 * @property {string} headline
 * @property {boolean} bookkeeping
 * @property {string} textHtml
 * @property {string} [text]
 * @property {string} [run]
 * @property {string} [agent]
 * @property {string} [action]
 * @property {string} [result]
 * @property {string} [reason]
 * @property {string} [task] the other task that it is about
 * @property {{task: string}[]} [subtasks]
 */

/** @typedef {{kind: string, text: string}} Entry */

export {};
