import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import '#elements/define/prompt-queue';
import type { PromptQueue } from '#elements';
import { once } from './code/origins.js';
import { emit, type Step } from './support/script.js';
import { sessionAfter } from './support/sessions.js';
import { interruptedTurn, opening } from './support/turns.js';

type Args = Pick<PromptQueue, 'queue'>;

export default { title: 'Elements/prompt-queue', component: 'prompt-queue' } satisfies Meta<Args>;

const queue = ['Then update the changelog', 'And open a pull request'].map((text, index) => ({
  id: String(index),
  text,
}));
const queueing = queue.flatMap((prompt) => emit({ type: 'queue.put', prompt }));

const inSession = (steps: readonly Step[]): StoryObj => ({
  render: () =>
    html`<prompt-queue
      .session=${once(() => sessionAfter([...steps, ...queueing]))}
    ></prompt-queue>`,
});

export const FromProperties: StoryObj<Args> = {
  args: { queue },
  render: ({ queue }) => html`<prompt-queue .queue=${queue}></prompt-queue>`,
};

/** With a session, a prompt can be edited or removed. */
export const InASession = inSession(opening);
export const Paused = inSession([
  ...interruptedTurn,
  ...emit({ type: 'queue.paused', paused: true }),
]);
