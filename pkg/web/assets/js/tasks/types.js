/**
 * @typedef {object} Overlap
 * @property {string} task
 * @property {string} other
 * @property {boolean} base whether other is the task's base branch
 * @property {string[]} files
 * @property {string[]} conflicts
 *
 * @typedef {object} Question
 * @property {number} number
 * @property {string} textHtml
 * @property {string} bodyHtml
 * @property {boolean} checked
 * @property {string} answer
 * @property {{key: string, text: string}[]} choices
 *
 * @typedef {object} Shown
 * @property {string} task
 * @property {string | null} planHtml
 * @property {string[]} planProblems
 * @property {Question[]} questions
 *
 * @typedef {"info" | "good" | "warn" | "bad" | "muted"} Tone
 */

export {};
