/** @import { FileState } from "./file_state.js" */
/** @import { NewNote, Review } from "./state.js" */
/** @import { Note } from "./types.js" */

/**
 * A note or a draft, with its line in the diff on screen: "new 12" or "old 7", or "" if it has none.
 * @typedef {{spot: string, note: Note, newNote?: undefined} | {spot: string, note?: undefined, newNote: NewNote}} Placed
 */

/**
 * Sorts the notes and drafts by file. Those on files that the diff lacks are under undefined.
 * @param {Review} review
 */
export function placeByFile({ files, notes, newNotes, diff }) {
  /** @type {Map<FileState | undefined, Placed[]>} */
  const placed = new Map();
  if (notes.length + newNotes.length === 0) return placed;
  const byPath = new Map(files.map((file) => [file.change.path, file]));
  const byOldPath = new Map(files.map((file) => [file.change.oldPath, file]));
  /** @type {(file: FileState | undefined, entry: Placed) => void} */
  const put = (file, entry) => placed.set(file, [...(placed.get(file) ?? []), entry]);

  for (const note of notes) {
    const before = byOldPath.get(note.path);
    if (!note.outdated) put(byPath.get(note.path), { note, spot: `new ${note.line}` });
    else if (note.commit === diff?.from) put(before, { note, spot: `old ${note.line}` });
    else put(byPath.get(note.path) ?? before, { note, spot: "" });
  }
  for (const newNote of newNotes) {
    const { anchor, side, blob } = newNote;
    const file = (side === "old" ? byOldPath : byPath).get(anchor.path);
    const isSame = blob === (side === "old" ? file?.change.oldId : file?.change.newId);
    put(file, { newNote, spot: isSame ? `${side} ${anchor.line}` : "" });
  }
  return placed;
}

/** @param {import("./types.js").Line} line */
export const spotOf = (line) => (line.new ? `new ${line.new}` : `old ${line.old}`);

/** @param {Placed[]} placed */
export const countOpen = (placed) => placed.filter(({ note }) => note && !note.resolved).length;
