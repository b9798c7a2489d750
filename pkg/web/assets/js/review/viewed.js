// Viewed marks belong to the reader, so they stay in the browser.

/** @import { Change } from "./types.js" */

const PREFIX = "arbor.viewed.";
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/** @typedef {"unread" | "viewed" | "changed"} Seen */

/** @param {Change} change */
const versionOf = (change) => `${change.newMode} ${change.newId}`;

/**
 * @param {string} key
 * @returns {{at: number, files: [string, string][]}}
 */
const stored = (key) => JSON.parse(localStorage.getItem(key) ?? '{"at": 0, "files": []}');

/** Which version of each of a task's files has been read. */
export class ViewedMarks {
  /** @param {string} taskId */
  constructor(taskId) {
    this.key = PREFIX + taskId;
    this.versions = new Map(stored(this.key).files);
    for (const key of Object.keys(localStorage).filter((name) => name.startsWith(PREFIX))) {
      if (key !== this.key && Date.now() - stored(key).at > KEPT_MS) localStorage.removeItem(key);
    }
  }

  /**
   * @param {Change} change
   * @returns {Seen}
   */
  of(change) {
    const version = this.versions.get(change.path);
    if (version === undefined) return "unread";
    return version === versionOf(change) ? "viewed" : "changed";
  }

  /**
   * @param {Change} change
   * @param {boolean} viewed
   */
  set(change, viewed) {
    // Another tab may have marked other files.
    this.versions = new Map(stored(this.key).files);
    if (viewed) this.versions.set(change.path, versionOf(change));
    else this.versions.delete(change.path);
    localStorage.setItem(this.key, JSON.stringify({ at: Date.now(), files: [...this.versions] }));
  }
}
