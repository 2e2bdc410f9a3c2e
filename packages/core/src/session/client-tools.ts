// Runs the page's own tools. Several tabs may show one session, so a tab first claims a call from
// the host, which gives it to one of them. It keeps claiming it, to show that it is still there.
import { describeError } from '../errors.js';
import { createId } from '../ids.js';
import type { Answer, ToolAsk, Ask } from '../model/asks.js';
import type { Command } from '../model/commands.js';
import { abandoned, renewalMs } from '../engine/claims.js';
import type { ClientTool } from './types.js';

interface Call {
  readonly controller: AbortController;
  readonly isShared: boolean;
  stage: 'claiming' | 'running' | 'answered';
}

interface Setting {
  toolNamed(name: string): ClientTool | undefined;
  /** Other pages may show the same session. */
  readonly isShared: boolean;
  dispatch(command: Command): Promise<void>;
  onRefusal(error: unknown): void;
}

const page = globalThis as Partial<EventTarget>;

export class ClientTools {
  readonly #id = createId();
  readonly #setting: Setting;
  readonly #calls = new Map<string, Call>();

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  /** Starts a tool for each new ask, and aborts those whose ask is gone. */
  follow(asks: readonly Ask[]): void {
    for (const [askId, { controller }] of this.#calls) {
      if (asks.some(({ id }) => id === askId)) continue;
      this.#calls.delete(askId);
      controller.abort();
    }
    for (const ask of asks) {
      if (ask.kind !== 'tool' || this.#calls.has(ask.id)) continue;
      const tool = this.#setting.toolNamed(ask.name);
      if (tool) this.#take(ask, tool);
    }
  }

  /** Hands back the calls that have not begun. One that has is reported, and never run again. */
  leave(): void {
    for (const [askId, { isShared, stage }] of this.#calls) {
      if (!isShared || stage === 'answered') continue;
      const command: Command =
        stage === 'running'
          ? { type: 'answer', askId, answer: abandoned }
          : { type: 'ask.release', askId, by: this.#id };
      // If this does not get through, the claim lapses.
      this.#setting.dispatch(command).catch(() => undefined);
    }
    this.follow([]);
  }

  #take(ask: ToolAsk, tool: ClientTool): void {
    const isShared = this.#setting.isShared && ask.claimable === true;
    const call: Call = { controller: new AbortController(), isShared, stage: 'claiming' };
    const { signal } = call.controller;
    this.#calls.set(ask.id, call);
    const begin = (): void => {
      if (call.stage === 'claiming' && !signal.aborted) void this.#run(ask, tool, call);
    };
    if (!isShared) return begin();
    // A refusal means that another page has it, which may yet hand it back.
    const claim = (): void =>
      void this.#setting
        .dispatch({ type: 'ask.claim', askId: ask.id, by: this.#id })
        .then(begin, () => undefined);
    const timer = setInterval(claim, renewalMs);
    signal.addEventListener('abort', () => clearInterval(timer));
    page.addEventListener?.('pagehide', () => this.leave(), { signal });
    claim();
  }

  async #run(ask: ToolAsk, tool: ClientTool, call: Call): Promise<void> {
    const { signal } = call.controller;
    call.stage = 'running';
    let answer: Answer;
    try {
      answer = { output: (await tool(ask.input, { signal })) ?? null };
    } catch (error) {
      answer = { error: describeError(error).message };
    }
    if (signal.aborted) return;
    call.stage = 'answered';
    await this.#setting
      .dispatch({ type: 'answer', askId: ask.id, answer })
      .catch(this.#setting.onRefusal);
  }
}
