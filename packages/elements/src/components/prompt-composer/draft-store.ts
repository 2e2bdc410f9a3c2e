// Keeps drafts across reloads. The text goes to localStorage, which a page that is closing can still
// write. Files are too large for that, and go to IndexedDB. Where storage is denied, a draft lasts
// as long as the page.
import { openDB, type IDBPDatabase } from 'idb';
import { recall, remember } from '../../browser-storage.js';
import type { ReadyFile } from './attachments.js';
import type { Draft } from './draft-controller.js';
import type { Mention } from './mention-list.js';

interface Written {
  readonly text: string;
  readonly mentions: [words: string, Mention[]][];
}

const keyOf = (name: string, sessionId: string): string =>
  `draft:${JSON.stringify([name, sessionId])}`;

/** How often each draft has been deleted, since a chat's id may be used again. */
const drops = new Map<string, number>();

async function withFiles<Result>(
  work: (database: IDBPDatabase) => Promise<Result>,
): Promise<Result | undefined> {
  try {
    // Opened for each use, so that it never holds up a newer version in another tab.
    const database = await openDB('liveturn-drafts', 1, {
      upgrade: (fresh) => void fresh.createObjectStore('files'),
    });
    return await work(database).finally(() => database.close());
  } catch (error) {
    console.warn("liveturn: a draft's files could not be stored or read.", error);
    return undefined;
  }
}

/** Deletes the draft of a chat, here and in any composer that holds it. */
export function dropDraft(name: string, sessionId: string): void {
  const key = keyOf(name, sessionId);
  drops.set(key, (drops.get(key) ?? 0) + 1);
  remember('localStorage', key, undefined);
  void withFiles((database) => database.delete('files', key));
}

/** Fills a draft with what an earlier page left, and then keeps what is stored in step with it. */
export class StoredDraft {
  readonly #key: string;
  readonly #draft: Draft;
  readonly #dropsAtStart: number | undefined;
  #text: string;
  /** Undefined until the stored ones have been read. */
  #files: readonly ReadyFile[] | undefined;

  constructor(name: string, sessionId: string, draft: Draft) {
    const key = (this.#key = keyOf(name, sessionId));
    this.#draft = draft;
    this.#dropsAtStart = drops.get(key);
    const { text, mentions } = (recall('localStorage', key) ?? {}) as Partial<Written>;
    this.#text = typeof text === 'string' ? text : '';
    // The user may have begun to type, or the application may fill the field at each load.
    const fresh = this.#text.startsWith(draft.text) ? '' : draft.text;
    draft.text = [this.#text, fresh].filter(Boolean).join('\n');
    for (const [words, chosen] of Array.isArray(mentions) ? mentions : [])
      draft.mentions.set(words, chosen);
    void withFiles<ReadyFile[]>((database) => database.get('files', key)).then((files = []) =>
      draft.files.restore((this.#files = files)),
    );
  }

  get isDropped(): boolean {
    return drops.get(this.#key) !== this.#dropsAtStart;
  }

  /** Writes only what has changed here, so that an idle tab never overwrites another's draft. */
  save(): void {
    if (this.isDropped) return;
    const key = this.#key;
    const { text, mentions, files } = this.#draft;
    if (text !== this.#text) {
      this.#text = text;
      remember(
        'localStorage',
        key,
        text ? ({ text, mentions: [...mentions] } satisfies Written) : undefined,
      );
    }
    const [before, now] = [this.#files, files.saved];
    if (!before) return;
    const isSame =
      now.length === before.length &&
      now.every(({ attachment }, at) => attachment === before[at]?.attachment);
    if (isSame) return;
    this.#files = now;
    void withFiles<unknown>((database) =>
      now.length > 0 ? database.put('files', now, key) : database.delete('files', key),
    );
  }
}
