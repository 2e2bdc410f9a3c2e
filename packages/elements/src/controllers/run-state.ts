import type { ApprovalAsk, Ask, SessionState } from '#core';

/** A run is going, or a prompt is on its way to start one. It ends for the page when Stop is pressed. */
export function isWorking(state: SessionState | undefined): boolean {
  if (!state || state.stopping || state.connection === 'closed') return false;
  return state.conversation.run !== null || state.unsent.some(({ error }) => error === undefined);
}

/** All but a page's tools wait for the user. A newer host's kind counts as an approval. */
export const isForUser = (ask: Ask): ask is ApprovalAsk => ask.kind !== 'tool';

/** The requests for approval that the user can answer now, oldest first. */
export function approvalsOf(state: SessionState | undefined): ApprovalAsk[] {
  if (!state || !isWorking(state)) return [];
  return state.conversation.asks.filter(isForUser);
}
