import type { AgentEvent } from '#core';
import type { Emit } from './filter.js';

interface Progress {
  /** The whole text, as it was last sent. */
  text: string;
  /** How much of it stands in parts that have ended, and so cannot be rewritten. */
  settled: number;
}

/** For servers that send all the text so far in each event: passes on only what is new. */
export function cumulativeFilter(emit: Emit): Emit {
  const texts = new Map<string, Progress>();
  /** The text that wrote last, while its part is open. A part with an id is always open. */
  let current: Progress | undefined;
  return (event: AgentEvent) => {
    if (event.type !== 'message.delta' || !event.delta) {
      if (/^message\.start$|^part\.retract$/.test(event.type)) texts.clear();
      if (/^(tool\.start|file|notice|part\.end|message\.end)$/.test(event.type))
        current = undefined;
      return emit(event);
    }
    const { delta: text, ...part } = event;
    const key = JSON.stringify([part.parentCallId, part.kind, part.partId]);
    const before = texts.get(key) ?? { text: '', settled: 0 };
    if (text === before.text) return;
    const isOpen = before === current || part.partId !== undefined;
    const settled = isOpen ? before.settled : before.text.length;
    const keepsSettled = text.startsWith(before.text.slice(0, settled));
    current = { text, settled: keepsSettled ? settled : 0 };
    texts.set(key, current);
    if (text.startsWith(before.text)) emit({ ...part, delta: text.slice(before.text.length) });
    else if (!isOpen) emit(event);
    // The server has revised what it wrote.
    else emit({ ...part, type: 'part.replace', text: text.slice(current.settled) });
  };
}
