// Which asks an application's own card is answering, so that the kit's elements step aside for it.
// All of them read one session's state, so an ask is known by its object.
import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { Ask } from '#core';

const askOfCard = new Map<object, Ask>();
const watchers = new Set<ReactiveControllerHost>();

/** Says which ask a card is answering, or that it answers none. */
export function takeAsk(card: object, ask: Ask | undefined): void {
  if (askOfCard.get(card) === ask) return;
  if (ask) askOfCard.set(card, ask);
  else askOfCard.delete(card);
  for (const watcher of watchers) watcher.requestUpdate();
}

export const isTaken = (ask: Ask): boolean => [...askOfCard.values()].includes(ask);

/** Updates an element whenever a card takes an ask or lets go of one. */
export function watchTakenAsks(host: ReactiveControllerHost): void {
  const controller: ReactiveController = {
    hostConnected: () => watchers.add(host),
    hostDisconnected: () => watchers.delete(host),
  };
  host.addController(controller);
}

/** Whether a form or a card waits for the user, as opposed to the kit's own approval. */
export const waitsForInput = (asks: readonly Ask[] = []): boolean =>
  asks.some((ask) => ask.kind === 'form' || isTaken(ask));
