import { concat, map, of, timer } from 'rxjs';
import type { Runner, SessionDirectory } from '#core';
import { createDirectory, type Archive, type SavedSession } from '#hub/history/index.js';

const titles = [
  'Where is my order?',
  'Return a pair of boots that turned out too small',
  'Change the delivery address',
  'Gift card balance',
  'A copy of the March invoice',
];

const runner: Runner = () =>
  concat(
    of({ type: 'message.delta', kind: 'text', delta: 'Let me look that up. ' } as const),
    timer(3000).pipe(
      map(() => ({ type: 'message.delta', kind: 'text', delta: 'It is on its way.' }) as const),
    ),
  );

/** A directory in memory, with chats that go back some hours each. */
export function sampleDirectory(count = 12, changes: Partial<Archive> = {}): SessionDirectory {
  const chats = new Map<string, SavedSession>();
  for (let at = 0; at < count; at++) {
    const text = titles[at % titles.length] as string;
    chats.set(`chat-${at}`, {
      version: 1,
      title: text,
      updatedAt: Date.now() - at * 7 * 3_600_000,
      activity: at === 1 ? 'waiting' : 'idle',
      messages: [{ id: 'first', role: 'user', parts: [{ type: 'text', id: '0', text }] }],
    });
  }
  const archive: Archive = {
    list: async ({ search = '', offset = 0, limit = 100 }) =>
      Array.from(chats, ([id, saved]) => ({ id, updatedAt: 0, ...saved }))
        .filter(({ title }) => title?.toLowerCase().includes(search.toLowerCase()))
        .sort((a, b) => b.updatedAt - a.updatedAt)
        .slice(offset, offset + limit),
    load: async (id) => chats.get(id),
    save: async (id, saved) => void chats.set(id, saved),
    remove: async (id) => void chats.delete(id),
    ...changes,
  };
  return createDirectory({ runner, archive });
}
