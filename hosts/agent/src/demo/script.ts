import type { Source, ToolPart } from '#core';

/** One thing that the scripted model does. */
export type Beat =
  | { readonly think: string }
  | { readonly say: string }
  /** Backs what was said last. */
  | { readonly cite: Source }
  | { readonly call: string; readonly input: unknown }
  | { readonly fail: string };

export interface Stage {
  /** The calls that this reply has made so far, with their results. */
  readonly calls: readonly ToolPart[];
  readonly hasHistory: boolean;
  /** Whether the history has been replaced by a summary. */
  readonly isCompacted: boolean;
}

export interface Scenario {
  /** The suggestion that starts it. */
  readonly prompt: string;
  /** It is offered only where all of these tools are. */
  readonly needs?: readonly string[];
  /** One for each model call. The loop runs the real tools in between. */
  readonly steps: readonly ((stage: Stage) => readonly Beat[] | Promise<readonly Beat[]>)[];
}

/** What the latest call to a tool returned, if it succeeded. */
export function outputOf({ calls }: Stage, name: string, path?: string): string | undefined {
  const call = calls.findLast(
    (call) => call.name === name && (!path || (call.input as { path?: string }).path === path),
  );
  return call?.state === 'done' ? String(call.output) : undefined;
}

/** Picks words by what became of the latest call. */
export function byOutcome(
  { calls }: Stage,
  words: Record<'done' | 'denied' | 'failed', string>,
): Beat[] {
  const state = calls.at(-1)?.state;
  return [{ say: state === 'done' || state === 'denied' ? words[state] : words.failed }];
}

export const fence = (language: string, code: string): string =>
  `\`\`\`${language}\n${code.replace(/\n$/, '')}\n\`\`\``;
