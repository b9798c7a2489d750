/**
 * @typedef {object} Worktree
 * @property {string} id
 * @property {string | null} task null if git-arbor does not manage it
 * @property {string} path
 * @property {string | null} branch null when detached
 * @property {string | null} head
 * @property {string} status
 * @property {string} lease
 * @property {string | null} operation
 * @property {number | null} ahead
 * @property {boolean} managed
 * @property {boolean} ownBranch whether the branch goes with it
 * @property {boolean} clean
 * @property {number} uncommitted
 * @property {number} unpushed
 * @property {boolean} locked
 * @property {boolean} missing
 * @property {number} [sizeBytes]
 */

/**
 * @typedef {object} Branches
 * @property {string[]} branches
 * @property {string | null} current_branch
 * @property {string[]} branches_in_use
 */

export {};
