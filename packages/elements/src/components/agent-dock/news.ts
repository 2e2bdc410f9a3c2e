// Tells a dock when the chat inside it has something new for the user.
import type { ReactiveController } from 'lit';
import type { Session, SessionDirectory, SessionSummary } from '#core';
import { approvalsOf } from '../../controllers/run-state.js';
import type { AgentSession } from '../agent-session/agent-session.js';

export type Chat = AgentSession & { readonly directory?: SessionDirectory };

type Activity = SessionSummary['activity'];

/** Follows a chat element's session, and the other sessions of its directory. */
export class News implements ReactiveController {
  readonly chat: Chat;
  readonly #onNews: () => void;
  readonly #activities = new Map<string, Activity>();
  #session: Session | undefined;
  #directory: SessionDirectory | undefined;
  #leaveSession: (() => void) | undefined;
  #changes: { unsubscribe(): void } | undefined;

  constructor(chat: Chat, onNews: () => void) {
    this.chat = chat;
    this.#onNews = onNews;
    chat.addController(this);
    this.hostUpdated();
  }

  hostUpdated(): void {
    const { session, directory } = this.chat;
    if (session !== this.#session) {
      this.#leaveSession?.();
      this.#session = session;
      this.#leaveSession = session?.subscribe((state) => {
        const isWaiting = approvalsOf(state).length > 0;
        if (state.connection !== 'online') return;
        this.#hear(session.id, isWaiting ? 'waiting' : state.conversation.run ? 'running' : 'idle');
      });
    }
    if (directory !== this.#directory) {
      this.#changes?.unsubscribe();
      this.#directory = directory;
      this.#changes = directory?.changes.subscribe((change) => {
        const other = change.type === 'updated' && change.session;
        if (other && !other.loop && other.id !== this.#session?.id)
          this.#hear(other.id, other.activity);
      });
    }
  }

  close(): void {
    this.chat.removeController(this);
    this.#leaveSession?.();
    this.#changes?.unsubscribe();
  }

  #hear(id: string, activity: Activity): void {
    const before = this.#activities.get(id) ?? 'idle';
    this.#activities.set(id, activity);
    if (activity !== before && activity !== 'running') this.#onNews();
  }
}
