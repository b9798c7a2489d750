// What the server sends about a review. The Go types of the same names define them.

/**
 * @typedef {object} Change
 * @property {string} path
 * @property {string} oldPath
 * @property {"added" | "deleted" | "modified" | "renamed"} status
 * @property {string} oldMode
 * @property {string} newMode
 * @property {string} oldId
 * @property {string} newId
 * @property {number} added
 * @property {number} removed
 * @property {boolean} binary
 */

/**
 * @typedef {object} Diff
 * @property {string} task
 * @property {string} base
 * @property {string} from
 * @property {string} head
 * @property {string | null} approved
 * @property {{id: string, subject: string}[]} commits
 * @property {number} added
 * @property {number} removed
 * @property {Change[]} files
 * @property {string[]} [conflicts] since an approval, the files whose rebase was resolved by hand
 */

/**
 * @typedef {object} Line
 * @property {"context" | "added" | "removed"} kind
 * @property {number} [old]
 * @property {number} [new]
 * @property {string} text
 * @property {boolean} [crlf]
 * @property {boolean} [noNewline]
 * @property {{text: string, changed?: boolean}[]} [spans]
 */

/**
 * @typedef {object} FileDiff
 * @property {{heading: string, lines: Line[]}[]} hunks
 * @property {number} oldSize
 * @property {number} newSize
 * @property {number} newLines
 * @property {"" | "binary" | "submodule" | "too_large"} omitted
 * @property {boolean} invalidUtf8
 */

/** @typedef {{by: string, at: string}} Stamp */
/** @typedef {Stamp & {text: string}} Remark */
/** @typedef {{commit: string, path: string, line: number, code: string}} Anchor */

/**
 * @typedef {Remark & Anchor & {
 *   id: number, replies: Remark[], resolution: Stamp | null,
 *   originalPath: string, originalLine: number, outdated: boolean, resolved: boolean,
 * }} Note
 */

/**
 * @typedef {object} Standing
 * @property {string} task
 * @property {string} id
 * @property {string} head
 * @property {(Stamp & {commit: string, state: "valid" | "outdated" | "withdrawn"}) | null} approval
 * @property {number} noteEvents
 */

/**
 * @typedef {object} Question
 * @property {number} number
 * @property {string} text
 * @property {string} body
 * @property {{key: string, text: string}[]} choices
 * @property {boolean} multiple
 */

/**
 * @typedef {object} InboxItem
 * @property {"escalation" | "question" | "review" | "budget"} kind
 * @property {string} task
 * @property {string} since
 * @property {string} summary
 * @property {string} command
 * @property {Question | null} question
 * @property {string} bodyHtml of its question
 */

export {};
