import type { Session } from '#core';

type Opener = (patchId?: string) => boolean;

/** A panel or a command may be anywhere in the page, so it finds the card by way of the session. */
const cards = new WeakMap<Session, Set<Opener>>();

/** Makes a card answer for a session, until the returned function is called. */
export function answerReviewRequests(session: Session, open: Opener): () => void {
  const openers = cards.get(session) ?? new Set();
  cards.set(session, openers.add(open));
  return () => openers.delete(open);
}

/** Brings a patch, or the first pending one, into the session's card. Returns whether one shows. */
export function requestReview(session: Session, patchId?: string): boolean {
  return [...(cards.get(session) ?? [])].some((open) => open(patchId));
}
