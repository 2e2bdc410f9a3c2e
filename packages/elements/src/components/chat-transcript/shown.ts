import type { Conversation, Message, NewMessage, Prompt, SessionState } from '#core';
import { isWorking } from '../../controllers/run-state.js';

/** What a transcript draws. */
export interface Shown {
  readonly settled: readonly Message[];
  readonly live: Message | null;
  /** A prompt that is on its way to the host. */
  readonly sending: Prompt | undefined;
  readonly shelved: readonly Message[];
  /** Whether `live` is still being written. */
  readonly isStreaming: boolean;
}

const none: readonly never[] = [];

export function shownFromState(state: SessionState | undefined, before: Shown | undefined): Shown {
  const { messages = none, live = null, shelved = none, run, queue } = state?.conversation ?? {};
  const isStreaming = !!live && isWorking(state);
  // Stop shows at once. What arrives until the host confirms it is drawn then, and not before.
  const last = before?.live?.id === live?.id ? before?.live : live;
  const stopped = last?.outcome ? last : last && { ...last, outcome: 'interrupted' as const };
  const sending = state?.unsent.find(({ error }) => error === undefined)?.prompt;
  return {
    settled: messages,
    live: isStreaming ? live : (stopped ?? null),
    sending: run || queue?.length || sending?.replaces ? undefined : sending,
    shelved,
    isStreaming,
  };
}

export function shownFromConversation({ messages, live, shelved }: Conversation): Shown {
  return { settled: messages, live, sending: undefined, shelved, isStreaming: !!live };
}

export function shownFromMessages(messages: readonly NewMessage[], streaming: boolean): Shown {
  // Nothing that is drawn reads `parentId` unless there are other branches.
  const all = messages as readonly Message[];
  const last = all.at(-1);
  const live = streaming && last?.role === 'assistant' ? last : null;
  // Always a copy, since the application may have changed its array in place.
  const settled = all.slice(0, live ? -1 : undefined);
  return { settled, live, sending: undefined, shelved: none, isStreaming: !!live };
}

function messageOf({ id, text, files = [] }: Prompt): Message {
  const parts = files.map((file, index) => ({ ...file, type: 'file' as const, id: `${index}` }));
  return {
    id,
    parentId: null,
    role: 'user',
    parts: [...parts, { type: 'text', id: 'text', text }],
  };
}

export function messagesOf({ settled, live, sending }: Shown): readonly Message[] {
  return settled.concat(live ?? [], sending ? messageOf(sending) : []);
}

/** Whether nothing differs but the content of the live reply. */
export function hasSameOutline(a: Shown, b: Shown): boolean {
  return (
    a.settled === b.settled &&
    a.live?.id === b.live?.id &&
    a.sending === b.sending &&
    a.shelved === b.shelved &&
    a.isStreaming === b.isStreaming
  );
}
