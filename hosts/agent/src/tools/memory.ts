import * as v from 'valibot';
import { CommandError } from '#core';
import type { Store } from '#hub';
import { defineTool, textField, type Tool } from './tool.js';

const longestScratchpad = 20_000;

export const memoryEdit = v.object({
  action: v.picklist(['show', 'add', 'replace', 'clear']),
  text: v.optional(textField('For add and replace.')),
});
export type MemoryEdit = v.InferOutput<typeof memoryEdit>;

/**
 * Each agent's notes to itself, which outlast sessions and restarts. It has one scratchpad for each
 * user, another for each group that shares a session, and one for sessions without users.
 */
export class Scratchpads {
  readonly #store: Pick<Store, 'readNote' | 'writeNote'>;
  #lastEdit: Promise<unknown> = Promise.resolve();

  constructor(store: Pick<Store, 'readNote' | 'writeNote'>) {
    this.#store = store;
  }

  /** Returns the scratchpad as it is afterwards. Edits take turns, so that none is overwritten. */
  use(agent: string, edit: MemoryEdit, users: readonly string[] = []): Promise<string> {
    const name = agent.toLowerCase();
    const key = users.length
      ? `user-memory:${JSON.stringify([name, ...[...users].sort()])}`
      : `memory:${name}`;
    const done = this.#lastEdit.then(() => this.#apply(key, edit));
    this.#lastEdit = done.catch(() => undefined);
    return done;
  }

  async #apply(key: string, { action, text = '' }: MemoryEdit): Promise<string> {
    const before = (await this.#store.readNote(key)) ?? '';
    if (action === 'show') return before;
    if (action !== 'clear' && !text.trim())
      throw new CommandError('invalid', `There is no text to ${action}.`);
    const after = { add: `${before}\n${text}`.trim(), replace: text.trim(), clear: '' }[action];
    if (after.length > longestScratchpad) {
      throw new CommandError(
        'limit',
        `A scratchpad holds ${longestScratchpad} characters. Replace it with less.`,
      );
    }
    await this.#store.writeNote(key, after);
    return after;
  }
}

export function memoryTool(use: (edit: MemoryEdit) => Promise<string>): Tool {
  return defineTool(memoryEdit, {
    name: 'mem',
    kind: 'think',
    description: 'Shows or changes your scratchpad: notes that you keep across sessions.',
    command: {
      usage: '/mem show, /mem add TEXT, /mem replace TEXT or /mem clear',
      toInput(args) {
        const [, action = '', text] = /^(\S*)\s*(.*)$/s.exec(args) ?? [];
        return { action: action.toLowerCase() || 'show', ...(text && { text }) };
      },
    },
    run: async (edit) => (await use(edit)) || 'The scratchpad is empty.',
  });
}
