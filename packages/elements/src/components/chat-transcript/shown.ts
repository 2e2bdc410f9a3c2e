import type { Conversation, Message, NewMessage, Prompt, SessionState } from '#core';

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
  const isStreaming = !!live && state?.connection !== 'closed';
  // Stop holds the reply still, but it has not ended until the host says so.
  const last = before?.live?.id === live?.id ? before?.live : live;
  const cutOff = last?.outcome ? last : last && { ...last, outcome: 'interrupted' as const };
  const sending = state?.unsent.find(({ error }) => error === undefined)?.prompt;
  const isQueued = run || queue?.length || state?.connection === 'offline';
  return {
    settled: messages,
    live: (isStreaming ? (state?.stopping ? last : live) : cutOff) ?? null,
    sending: isQueued || sending?.replaces ? undefined : sending,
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
