// Reads and writes one session in an archive: one save at a time, tried again until it works.
import { BehaviorSubject } from 'rxjs';
import { describeError, type Conversation } from '#core';
import { fromSaved, toSaved, UnreadableError, type Archive, type SavedSession } from './archive.js';
import { isSame, mergeSaved, withMessagesOf } from './merge.js';

/** How often a reply is saved while it streams. An archive that is slow gets it less often. */
const checkpointMs = 1000;
const longestRetryMs = 30_000;
/** After this long a save counts as failing, and the run goes on without it. */
const patienceMs = 3000;

interface Owner {
  /** What to save now. */
  current(): Conversation;
  onSaved(): void;
}

export class Saver {
  /** Why the latest changes are not saved, while that is so. */
  readonly problem = new BehaviorSubject<string | undefined>(undefined);
  /** What the archive held when it was last read or written. */
  stored: SavedSession | undefined;
  readonly #id: string;
  readonly #archive: Archive;
  readonly #owner: Owner;
  /** The owner's own state at that time, which may lack what other pages had added. */
  #base: SavedSession | undefined;
  #isChanged = false;
  #isStopped = false;
  #saving: Promise<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #delay = checkpointMs;

  constructor(id: string, archive: Archive, owner: Owner) {
    this.#id = id;
    this.#archive = archive;
    this.#owner = owner;
  }

  get isSaved(): boolean {
    return !this.#isChanged && !this.#saving;
  }

  /** This tab was reloaded with changes that the archive may lack, even the whole session. */
  get hasUnsaved(): boolean {
    return !!this.#readUnsaved();
  }

  /** What is stored, with whatever this tab had not saved when it was reloaded. */
  async load(): Promise<SavedSession | undefined> {
    const stored = (this.stored = await this.#read());
    const unsaved = this.#readUnsaved();
    this.#isChanged ||= !!unsaved;
    if (!unsaved || !stored) return unsaved ?? stored;
    // If the stored reply is this tab's, it may since have taken the server's id, and must go.
    const live = stored.run && stored.messages.at(-1);
    const isOwn = unsaved.messages.some(
      ({ parentId, createdAt }) =>
        live && parentId === live.parentId && createdAt === live.createdAt,
    );
    return mergeSaved(isOwn ? stored : undefined, unsaved, stored);
  }

  /** The owner begins to change the session, as it was loaded. */
  begin(): void {
    this.#base = this.stored;
    if (this.#isChanged) this.changed();
  }

  changed(): void {
    this.#isChanged = true;
    if (!this.#saving) this.#timer ??= setTimeout(() => void this.#saveNow(), this.#delay);
  }

  /** Resolves once all changes are saved, or are shown as not saved. It never rejects. */
  async flush(): Promise<void> {
    if (this.problem.value !== undefined) return void this.#saveNow();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const saved = Promise.resolve(this.#saving).then(() => this.#saveNow());
    const isLate = await Promise.race([
      saved,
      new Promise((resolve) => (timer = setTimeout(resolve, patienceMs, true))),
    ]);
    clearTimeout(timer);
    if (isLate) this.problem.next('This chat is not saved yet: the archive is slow to answer.');
  }

  /** A page that is leaving cannot wait for a save, so its tab keeps the difference for the reload. */
  keepUnsaved(): void {
    if (this.isSaved) return;
    const saved = toSaved(this.#owner.current());
    const known = new Map(this.#base?.messages.map((message) => [message.id, message]));
    const messages = saved.messages.filter(
      (message, index, all) => index === all.length - 1 || !isSame(known.get(message.id), message),
    );
    try {
      sessionStorage.setItem(this.#key, JSON.stringify({ ...saved, messages }));
    } catch {
      // It is too large, or storage is turned off. The last save is then all that there is.
    }
  }

  dropUnsaved(): void {
    if (this.hasUnsaved) sessionStorage.removeItem(this.#key);
  }

  /** Resolves once no save is under way. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    await this.#saving;
  }

  get #key(): string {
    return `liveturn-unsaved:${this.#archive.name ?? ''}:${this.#id}`;
  }

  /** It stays until it is saved, since a session is loaded once to be shown and again to be changed. */
  #readUnsaved(): SavedSession | undefined {
    try {
      return JSON.parse(sessionStorage.getItem(this.#key) ?? 'null') ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** Checks what the archive has, and fills in what a save by the application itself left out. */
  async #read(): Promise<SavedSession | undefined> {
    const stored = await this.#archive.load(this.#id);
    if (!stored) return undefined;
    const { createdAt, updatedAt, ...complete } = toSaved(fromSaved(stored));
    const read = { createdAt, updatedAt, ...stored, ...complete };
    // An archive may answer from a cache or a replica, with less than this page has seen in it.
    return this.stored ? withMessagesOf(this.stored, read) : read;
  }

  #saveNow(): Promise<void> | undefined {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#saving || !this.#isChanged || this.#isStopped) return this.#saving;
    return (this.#saving = this.#save().finally(() => {
      this.#saving = undefined;
      if (this.#isStopped) return;
      if (this.#isChanged) this.changed();
      if (this.problem.value === undefined) this.#owner.onSaved();
    }));
  }

  async #save(): Promise<void> {
    const startedAt = Date.now();
    try {
      const theirs = await this.#read();
      this.#isChanged = false;
      const ours = toSaved(this.#owner.current());
      // A session is stored from its first prompt on.
      if (!this.#isStopped && (theirs || ours.messages.length > 0)) {
        const merged = theirs ? mergeSaved(this.#base, ours, theirs) : ours;
        await this.#archive.save(this.#id, merged);
        this.stored = merged;
        this.#base = ours;
      }
      if (!this.#isStopped) this.dropUnsaved();
      this.#delay = Math.max(checkpointMs, 3 * (Date.now() - startedAt));
      this.problem.next(undefined);
    } catch (error) {
      const { message } = describeError(error);
      this.#isChanged = true;
      this.#delay = Math.min(longestRetryMs, this.problem.value ? 2 * this.#delay : checkpointMs);
      this.problem.next(
        error instanceof UnreadableError
          ? message
          : `This chat is not saved yet, and will be tried again: ${message}`,
      );
    }
  }
}
