import { send } from "../lib/api.js";
import { live } from "../lib/live.js";
import { Action } from "../ui/action.js";
import { Draft } from "./composer.js";
import { FileState } from "./file_state.js";
import { Portion } from "./portion.js";
import { taskApi } from "./text.js";
import { ViewedMarks } from "./viewed.js";

/** @import { Anchor, Diff, Note, Standing } from "./types.js" */

/** How much opens by itself. The rest loads when it is asked for. */
const OPENED_FILES = 12;
const OPENED_LINES = 600;

/** A note being written. blob is the content that its line is counted in. */
/** @typedef {{anchor: Anchor, side: "old" | "new", blob: string, draft: Draft}} NewNote */

/** One task's review. The diff in it changes only when the person asks. */
export class Review {
  /** @type {Diff | undefined} */
  diff;
  /** @type {FileState[]} */
  files = [];
  drawnFiles = new Portion(100, () => this.files.some((file) => file.loading.busy));
  /** Placed on the diff's head. @type {Note[]} */
  notes = [];
  /** @type {NewNote[]} */
  newNotes = [];
  /** By the note's number. @type {Map<number, Draft>} */
  replies = new Map();
  /** The resolved notes that are unfolded. @type {Set<number>} */
  unfolded = new Set();
  /** By the note's number. @type {Map<number, Action>} */
  resolutions = new Map();
  changes = new Draft();
  /** @type {"approve" | "request-changes" | "files" | null} */
  dialog = null;
  /** @type {FileState | undefined} */
  current;
  filter = "";
  /** Whether the diff was asked for since the approval; undefined before it is asked for. @type {boolean | undefined} */
  sinceApproval;
  loading = new Action();
  loadingNotes = new Action();
  approving = new Action();
  notesWanted = "";
  /** The feed may lag behind a diff that was just loaded, which is not a move. */
  headWhenLoaded = "";

  /** @param {Standing} standing */
  constructor({ task, id }) {
    this.task = task;
    this.id = id;
    this.viewed = new ViewedMarks(id);
  }

  /** @returns {Standing | undefined} undefined once the task has landed or been removed */
  get standing() {
    return live.reviews?.find((standing) => standing.id === this.id);
  }

  /** What the inbox holds of this task. */
  get waiting() {
    return live.inbox?.filter((item) => item.task === this.task) ?? [];
  }

  get movedOn() {
    const head = this.standing?.head;
    return Boolean(this.diff && head && head !== this.diff.head && head !== this.headWhenLoaded);
  }

  /** @param {boolean} sinceApproval */
  load(sinceApproval) {
    this.sinceApproval = sinceApproval;
    const known = this.standing?.head ?? "";
    return this.loading.run(async () => {
      const query = sinceApproval ? { sinceApproval: "true" } : undefined;
      /** @type {Diff} */
      const diff = await send("GET", taskApi(this.task, "diff", query));
      if (this.sinceApproval !== sinceApproval) return;
      if (diff.head !== this.diff?.head) this.notes = [];
      this.headWhenLoaded = known;
      this.adopt(diff);
    });
  }

  /** A file that is as it was keeps its lines, and stays open or closed. @param {Diff} diff */
  adopt(diff) {
    const before = new Map(this.files.map((file) => [file.change.path, file]));
    this.diff = diff;
    this.files = diff.files.map((change) => {
      const file = before.get(change.path);
      if (file && JSON.stringify(file.change) === JSON.stringify(change)) {
        return Object.assign(file, { diff });
      }
      const fresh = new FileState(diff, change);
      if (file?.open) fresh.show();
      return fresh;
    });
    const kept = new Set(before.values());
    let room = OPENED_LINES;
    /** The top file does not share the server with those below it. @type {Promise<void> | undefined} */
    let top;
    const unread = this.files.filter((file) => !this.isViewed(file));
    for (const file of unread.slice(0, OPENED_FILES)) {
      const lines = file.change.added + file.change.removed;
      if (lines > room || kept.has(file)) continue;
      room -= lines;
      const loaded = file.show(top);
      top ??= loaded;
    }
    if (!this.files.some((file) => file.open)) unread.find((file) => !kept.has(file))?.show();
  }

  /** Fetches the notes again if they, or the commit to place them on, have changed. */
  follow() {
    const { diff, standing } = this;
    if (!diff || !standing) return;
    if (standing.head === diff.head) this.headWhenLoaded = "";
    const wanted = `${diff.head} ${standing.noteEvents}`;
    if (wanted === this.notesWanted) return;
    this.notesWanted = wanted;
    if (standing.noteEvents > 0) this.loadNotes();
  }

  loadNotes() {
    const wanted = this.notesWanted;
    const address = taskApi(this.task, "notes", { head: this.diff?.head ?? "" });
    return this.loadingNotes.run(async () => {
      const notes = await send("GET", address);
      if (wanted === this.notesWanted) this.notes = notes;
    });
  }

  /** @param {number} noteId */
  resolving(noteId) {
    const action = this.resolutions.get(noteId) ?? new Action();
    this.resolutions.set(noteId, action);
    return action;
  }

  /** @param {FileState} file */
  isViewed(file) {
    return this.viewed.of(file.change) === "viewed";
  }

  get viewedCount() {
    return this.files.filter((file) => this.isViewed(file)).length;
  }

  get openNotes() {
    return this.notes.filter((note) => !note.resolved);
  }

  get unsentCount() {
    const drafts = [...this.newNotes.map((note) => note.draft), ...this.replies.values()];
    return drafts.filter((draft) => draft.text.trim()).length;
  }
}
