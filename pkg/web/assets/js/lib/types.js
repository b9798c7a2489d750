/**
 * @typedef {object} Task
 * @property {string} task
 * @property {string} id
 * @property {string} status
 * @property {string} lease
 * @property {string} branch
 * @property {string} base
 * @property {string | null} head
 * @property {string | null} worktree
 * @property {number | null} ahead
 * @property {number | null} added
 * @property {number | null} removed
 * @property {string} [createdAt]
 * @property {string | null} operation the git command that its worktree is halfway through
 * @property {boolean} interrupted
 * @property {number} mergeAttempts
 * @property {number} attemptsLeft
 * @property {string | null} escalation
 * @property {string | null} problem why its status is unknown
 * @property {{done: number, total: number, openQuestions: number, revision: string} | null} progress
 */

/**
 * @typedef {object} Ticket
 * @property {string} task
 * @property {string} base
 * @property {string} state
 * @property {boolean} trial
 * @property {boolean} alone
 * @property {string} buildsOn
 * @property {string | null} buildsOnTask
 * @property {string | null} onto
 * @property {string[]} covers
 * @property {string} since when it entered its state
 */

/**
 * @typedef {object} LogEntry
 * @property {string} at
 * @property {string} action
 * @property {string | null} task
 * @property {string | null} reason null is success
 * @property {string} [base]
 * @property {string} [from]
 * @property {string} [commit]
 * @property {boolean} [landed]
 * @property {number} [gateMs]
 * @property {string} [output] the file with its gate's output
 */

/**
 * @typedef {object} Feeds
 * @property {import("../board/types.js").Todo[]} [todos]
 * @property {import("../board/types.js").Lane[]} [lanes]
 * @property {Task[]} [tasks]
 * @property {Ticket[]} [queue]
 * @property {LogEntry[]} [log]
 * @property {import("../tasks/types.js").Overlap[]} [overlap]
 * @property {string[]} [backlogProblems] the files of the backlog that cannot be read
 * @property {{name: string, trunk: string, requireReview: boolean, gateJobs: number, gateBatch: number}} [repository]
 * @property {import("../review/types.js").InboxItem[]} [inbox]
 * @property {import("../review/types.js").Standing[]} [reviews]
 * @property {import("../threads/types.js").ThreadSummary[]} [threads]
 */

export {};
