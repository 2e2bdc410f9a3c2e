import type { Prompt, Session, UnsentPrompt } from '#core';
import { keysFrom, load, save } from './saved.js';

interface Kept {
  readonly prompt: Prompt;
  readonly at: number;
}

/**
 * Keeps prompts that the host has not accepted in the browser, so that closing the tab loses none,
 * and sends those that an earlier visit left. A prompt's id makes sending it twice harmless.
 */
export function keepUnsent(session: Session): () => void {
  const start = `unsent:${session.id}/`;
  const left = keysFrom('localStorage', start).map(
    (key) => load('localStorage', key) as Kept | null,
  );
  let kept: readonly UnsentPrompt[] = [];
  let lastAt = 0;
  const stop = session.subscribe(({ unsent }) => {
    const lacks = (list: readonly UnsentPrompt[], id: string): boolean =>
      !list.some(({ prompt }) => prompt.id === id);
    for (const { prompt } of kept) {
      if (lacks(unsent, prompt.id)) save('localStorage', start + prompt.id, undefined);
    }
    for (const { prompt } of unsent) {
      lastAt = Math.max(lastAt + 1, Date.now());
      if (lacks(kept, prompt.id)) save('localStorage', start + prompt.id, { prompt, at: lastAt });
    }
    kept = unsent;
  });
  const prompts = left.filter((entry): entry is Kept => typeof entry?.prompt?.id === 'string');
  for (const { prompt } of prompts.sort((a, b) => a.at - b.at)) void session.send(prompt);
  return stop;
}
