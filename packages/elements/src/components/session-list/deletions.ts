// Deleting with undo. A directory cannot bring a session back, so it is hidden first and removed a
// little later. A page that is closing may not get that done, so it leaves a note for the next one.
import type { SessionDirectory, SessionSummary } from '#core';
import { recall, remember } from '../../browser-storage.js';

const undoMs = 8000;
const notesKept = 50;

type Note = Pick<SessionSummary, 'id' | 'title' | 'createdAt' | 'updatedAt'>;

function readNotes(): Note[] {
  const notes = recall('localStorage', 'deleting');
  return Array.isArray(notes) ? notes.filter((note) => typeof note?.id === 'string') : [];
}

/** The id is not enough, since another directory or another user may have the same one. */
const isAbout = (note: Note, session: Note): boolean =>
  note.id === session.id &&
  (note.createdAt === session.createdAt || note.updatedAt === session.updatedAt);

function setNote({ id, title, createdAt, updatedAt }: Note, isDue: boolean): void {
  const note = { id, title, createdAt, updatedAt };
  const others = readNotes().filter((other) => !isAbout(other, note));
  const notes = isDue ? [...others, note].slice(-notesKept) : others;
  remember('localStorage', 'deleting', notes.length > 0 ? notes : undefined);
}

interface Listener {
  onChange(): void;
  onRemoved(id: string): void;
  onFailure(session: SessionSummary, error: unknown): void;
}

export class Deletions {
  /** The deletion that can still be undone. */
  undoable: SessionSummary | undefined;
  /** The ids that are not to be listed. The set is replaced whenever it changes. */
  hidden: ReadonlySet<string> = new Set();
  readonly #directory: SessionDirectory;
  readonly #listener: Listener;
  readonly #closing = new AbortController();
  #inherited = readNotes();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isLeaving = false;

  constructor(directory: SessionDirectory, listener: Listener) {
    this.#directory = directory;
    this.#listener = listener;
    const { signal } = this.#closing;
    const setLeaving = (isLeaving: boolean): void => {
      this.#isLeaving = isLeaving;
      if (isLeaving) this.#commit();
    };
    // A phone may discard a hidden page without another word.
    document.addEventListener('visibilitychange', () => setLeaving(document.hidden), { signal });
    addEventListener('pagehide', () => setLeaving(true), { signal });
    for (const { title } of this.#inherited) {
      // If this fails, the note is still acted on when its session is listed.
      directory.list({ search: title }).then(
        (found) => this.finishAmong(found),
        () => undefined,
      );
    }
  }

  /** Deletes a session soon. The one before it can then no longer be brought back. */
  begin(session: SessionSummary): void {
    this.#commit();
    this.undoable = session;
    this.#timer = setTimeout(() => this.#commit(), undoMs);
    this.#hide(session.id, true);
  }

  undo(): void {
    const session = this.#take();
    if (session) this.#hide(session.id, false);
  }

  /** Removes those of these sessions that an earlier page left a note about. */
  finishAmong(sessions: readonly SessionSummary[]): void {
    this.#inherited = this.#inherited.filter((note) => {
      const session = sessions.find((listed) => isAbout(note, listed));
      if (session) void this.remove(session);
      return !session;
    });
  }

  /** Removes a session at once. */
  async remove(session: SessionSummary): Promise<void> {
    setNote(session, true);
    this.#hide(session.id, true);
    try {
      await this.#directory.remove(session.id);
    } catch (error) {
      if ((error as { code?: string } | undefined)?.code !== 'not-found') {
        // With nobody to see the failure, the note stays and the next page tries again.
        if (!this.#isLeaving) setNote(session, false);
        this.#listener.onFailure(session, error);
        return this.#hide(session.id, false);
      }
    }
    setNote(session, false);
    this.#listener.onRemoved(session.id);
    this.#hide(session.id, false);
  }

  close(): void {
    this.#closing.abort();
    this.#isLeaving = true;
    this.#commit();
  }

  #take(): SessionSummary | undefined {
    const session = this.undoable;
    this.undoable = undefined;
    clearTimeout(this.#timer);
    return session;
  }

  #commit(): void {
    const session = this.#take();
    if (session) void this.remove(session);
  }

  #hide(id: string, isHidden: boolean): void {
    const hidden = new Set(this.hidden);
    hidden[isHidden ? 'add' : 'delete'](id);
    this.hidden = hidden;
    this.#listener.onChange();
  }
}
