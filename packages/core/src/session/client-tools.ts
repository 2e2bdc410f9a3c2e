import { describeError } from '../errors.js';
import type { Answer, Ask } from '../model/asks.js';
import type { ClientTool } from './types.js';

/** Runs the page's own tools for the asks that name them, once each. */
export class ClientTools {
  readonly #tools: ReadonlyMap<string, ClientTool>;
  readonly #answer: (askId: string, answer: Answer) => void;
  readonly #running = new Map<string, AbortController>();

  constructor(
    tools: Readonly<Record<string, ClientTool>>,
    answer: (askId: string, answer: Answer) => void,
  ) {
    this.#tools = new Map(Object.entries(tools));
    this.#answer = answer;
  }

  /** Starts a tool for each new ask, and aborts those whose ask is gone. */
  follow(asks: readonly Ask[]): void {
    for (const [askId, controller] of this.#running) {
      if (asks.some(({ id }) => id === askId)) continue;
      this.#running.delete(askId);
      controller.abort();
    }
    for (const ask of asks) {
      const tool = ask.kind === 'tool' ? this.#tools.get(ask.name) : undefined;
      if (tool && !this.#running.has(ask.id)) void this.#run(tool, ask);
    }
  }

  async #run(tool: ClientTool, ask: Ask): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    this.#running.set(ask.id, controller);
    let answer: Answer;
    try {
      answer = { output: (await tool(ask.input, { signal })) ?? null };
    } catch (error) {
      answer = { error: describeError(error).message };
    }
    if (!signal.aborted) this.#answer(ask.id, answer);
  }
}
