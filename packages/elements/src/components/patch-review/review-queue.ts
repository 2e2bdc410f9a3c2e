import type { Patch, Session } from '#core';
import { SessionController } from '../../controllers/session-controller.js';
import type { PatchReview } from './patch-review.js';

export const importReviewCard = (): Promise<unknown> => import('./review-card.define.js');

type Opener = (patchId: string | undefined, inFull: boolean) => boolean;

/** A panel or a command may be anywhere in the page, so it finds the card by way of the session. */
const cards = new WeakMap<Session, Set<Opener>>();

/** Makes a card answer for a session, until the returned function is called. */
export function answerReviewRequests(session: Session, open: Opener): () => void {
  const openers = cards.get(session) ?? new Set();
  cards.set(session, openers.add(open));
  return () => openers.delete(open);
}

/** Brings a patch, or the first pending one, into the session's card or its full view. Returns whether one shows. */
export function requestReview(
  session: Session,
  patchId: string | undefined,
  inFull: boolean,
): boolean {
  return [...(cards.get(session) ?? [])].some((open) => open(patchId, inFull));
}

/** Which patches a `patch-review` has to show. It is known before the card's code has loaded. */
export class ReviewQueue {
  /** The patch that the reader turned to or acted on, and its status at that moment. */
  #chosen: Pick<Patch, 'id' | 'status'> | undefined;
  readonly #host: PatchReview;
  readonly chat: SessionController;
  /** What the full view shows while it is open, and the file that it opened at. */
  opened: { readonly patchId: string; readonly file?: number } | undefined;

  constructor(host: PatchReview) {
    this.#host = host;
    this.chat = new SessionController(host, {
      watch: ({ conversation: { patches, info }, capabilities }) => [
        patches,
        info.allowAllPatches,
        capabilities,
      ],
    });
  }

  get all(): readonly Patch[] {
    const { state } = this.chat;
    return this.#host.patches ?? (state?.capabilities.patches ? state.conversation.patches : []);
  }

  /** What is pending, and a chosen patch for as long as nobody has decided on it anew. */
  get waiting(): Patch[] {
    const chosen = this.#chosen;
    const isChosen = ({ id, status }: Patch): boolean =>
      id === chosen?.id && (status === chosen.status || status === 'failed');
    // Under Allow all a patch is pending only for a moment, and its card would flash.
    const waits = ({ status }: Patch): boolean => status === 'pending' && !this.allowsAll;
    return this.all.filter((patch) => isChosen(patch) || waits(patch));
  }

  get current(): Patch | undefined {
    const { waiting } = this;
    return waiting.find(({ id }) => id === this.#chosen?.id) ?? waiting[0];
  }

  get allowsAll(): boolean {
    return this.#host.allowAll ?? this.chat.state?.conversation.info.allowAllPatches === true;
  }

  /** Whether a host keeps the choice of hunks and the comments. Otherwise there are no comments. */
  get keepsMarks(): boolean {
    return this.chat.state?.capabilities.patchMarks === true;
  }

  open(patch: Patch, file?: number): void {
    this.opened = { patchId: patch.id, file };
    this.choose(patch);
  }

  close(): void {
    this.opened = undefined;
    this.#host.requestUpdate();
  }

  choose(patch: Patch | undefined): void {
    this.#chosen = patch;
    this.#host.requestUpdate();
  }
}
