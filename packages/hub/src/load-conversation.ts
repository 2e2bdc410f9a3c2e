import { emptyConversation, reduceConversation, type Conversation } from '#core';
import type { Store } from './store.js';

const sliceMs = 4;

/** Reduces a stored log in short slices, so that a long one holds up no other session's stream. */
export async function loadConversation(store: Store, id: string): Promise<Conversation> {
  let conversation = emptyConversation;
  let position: string | undefined;
  do {
    const page = await store.readLog(id, position);
    let sliceStart = performance.now();
    for (const event of page.events) {
      conversation = reduceConversation(conversation, event);
      if (performance.now() - sliceStart < sliceMs) continue;
      await new Promise((resolve) => setTimeout(resolve));
      sliceStart = performance.now();
    }
    position = page.next;
  } while (position !== undefined);
  return conversation;
}
