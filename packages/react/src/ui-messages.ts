// Turns the AI SDK's messages into ours as they stream. The SDK copies the reply for each delta, so
// parts are compared with their last version, and only one that has changed is converted again.
import type { Message, Part } from '#core';
import { toMessages } from '#sources';

export interface UiPart {
  readonly type: string;
  readonly state?: string;
  readonly errorText?: string;
}

export interface UiMessage {
  readonly id: string;
  readonly role: Message['role'];
  readonly parts: readonly UiPart[];
  readonly metadata?: unknown;
}

const interrupted = 'The call was interrupted before it finished.';

/** Gives each open call a result. An AI SDK route refuses a history in which a call has none. */
export function withCallsClosed(message: UiMessage): UiMessage {
  const closed = { state: 'output-error', errorText: interrupted, approval: undefined };
  const parts = message.parts.map((part) =>
    /^(input-available|approval-)/.test(part.state ?? '') ? { ...part, ...closed } : part,
  );
  return { ...message, parts };
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

function isEqual(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (!isRecord(a) || !isRecord(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => isEqual(a[key], b[key]));
}

function partsOf(part: UiPart, index: number, live: boolean): Part[] {
  const [message] = toMessages([{ role: 'assistant', parts: [part] }], { live });
  return (message?.parts ?? []).map((made) =>
    made.type === 'tool' && part.errorText === interrupted
      ? { ...made, id: String(index), state: 'interrupted', error: undefined }
      : { ...made, id: String(index) },
  );
}

/** Converts one version after another of a message. What did not change keeps its reference. */
export class MessageConverter {
  #known: { source: UiPart; parts: Part[] }[] = [];
  #wasLive = false;

  convert(
    { id, role, parts, metadata }: UiMessage,
    parentId: string | null,
    isLive: boolean,
  ): Message {
    const known = isLive === this.#wasLive ? this.#known : [];
    this.#wasLive = isLive;
    this.#known = parts.map((part, index) => {
      const before = known[index];
      if (before && isEqual(before.source, part)) return before;
      // A copy, because the SDK goes on writing to the parts that it first hands out.
      return { source: { ...part }, parts: partsOf(part, index, isLive) };
    });
    const made = this.#known.flatMap((entry) => entry.parts);
    return { id, role, parentId, parts: made, ...(isRecord(metadata) && { metadata }) };
  }
}
