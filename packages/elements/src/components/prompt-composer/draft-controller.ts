// A draft belongs to its session: it is put aside when the composer gets another, and comes back.
import type { ReactiveController, ReactiveElement } from 'lit';
import type { SessionController } from '../../controllers/session-controller.js';
import type { Attachments } from './attachments.js';
import type { StoredDraft } from './draft-store.js';
import { PromptHistory } from './history.js';
import type { Mention } from './mention-list.js';

export interface Draft {
  text: string;
  readonly files: Attachments;
  readonly history: PromptHistory;
  /** Those chosen, by the text that stands for each. */
  readonly mentions: Map<string, Mention[]>;
  /** Its copy in the browser, where the chat has `drafts`. */
  stored?: StoredDraft;
}

type Host = ReactiveElement & { value: string };

export class DraftController implements ReactiveController {
  current: Draft;

  readonly #host: Host;
  readonly #chat: SessionController;
  readonly #newFiles: () => Attachments;
  readonly #drafts = new Map<string, Draft>();
  /** Undefined while there is no session. What is written then goes to the next one. */
  #key: string | undefined;

  constructor(host: Host, chat: SessionController, newFiles: () => Attachments) {
    this.#host = host;
    this.#chat = chat;
    this.#newFiles = newFiles;
    this.current = this.#blank();
    host.addController(this);
  }

  hostUpdate(): void {
    const host = this.#host;
    const { session, drafts: name } = this.#chat;
    const key = session && JSON.stringify([name, session.id]);
    if (key === this.#key || !host.isConnected) return;
    const wasFree = this.#key === undefined;
    // A `value` that is set along with a session is meant for that session.
    const carried = wasFree || host.value !== this.current.text ? host.value : '';
    const known = this.#drafts.get(key ?? '');
    const draft =
      known && !known.stored?.isDropped ? known : wasFree ? this.current : this.#blank();
    host.value = draft === known ? [known.text, carried].filter(Boolean).join('\n') : carried;
    this.current = draft;
    this.#key = key;
    if (!key || !session) return;
    this.#drafts.set(key, draft);
    if (name === undefined || draft.stored) return;
    import('./draft-store.js').then(({ StoredDraft }) => {
      if (draft === this.current) draft.text = host.value;
      draft.stored ??= new StoredDraft(name, session.id, draft);
      if (draft === this.current) host.value = draft.text;
      host.requestUpdate();
    }, reportError);
  }

  hostUpdated(): void {
    this.current.text = this.#host.value;
    // A file may finish uploading after the user has left its chat.
    for (const { stored } of this.#drafts.values()) stored?.save();
  }

  #blank(): Draft {
    return { text: '', files: this.#newFiles(), history: new PromptHistory(), mentions: new Map() };
  }
}
