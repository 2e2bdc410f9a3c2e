import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import { describeError, type AgentEvent } from '#core';
import { decode } from '#sources';
import { thinkingControl } from './support/controls.js';
import { emit, prompt, type Step } from './support/script.js';
import { defineTurnPlayer } from './support/turn-player.js';
import {
  codingTurn,
  failedTurn,
  interruptedTurn,
  researchTurn,
  subAgentTurn,
} from './support/turns.js';

defineTurnPlayer();

interface Args {
  verbose: boolean;
  thinking: string;
}

export default {
  title: 'Whole turns',
  parameters: { fill: true },
  args: { verbose: false, thinking: 'auto' },
  argTypes: { thinking: thinkingControl },
} satisfies Meta<Args>;

const replay = (steps: readonly Step[]): StoryObj<Args> => ({
  render: ({ verbose, thinking }) =>
    html`<turn-player .steps=${steps} .verbose=${verbose} .thinking=${thinking}></turn-player>`,
});

export const FixingATest = replay(codingTurn);
export const PlanAndSubAgent = replay(subAgentTurn);
export const SourcesAndFiles = replay(researchTurn);
export const Interrupted = replay(interruptedTurn);
export const Failed = replay(failedTurn);

const sampleStream = [
  { reasoning_content: 'A greeting is enough.' },
  { content: 'Hello, ' },
  { content: '**world**.' },
]
  .map((delta) =>
    JSON.stringify({ object: 'chat.completion.chunk', choices: [{ index: 0, delta }] }),
  )
  .concat('[DONE]')
  .map((data) => `data: ${data}\n\n`)
  .join('');

async function stepsOf(capture: string): Promise<Step[]> {
  const events: AgentEvent[] = [];
  try {
    await decode(new Response(capture)).forEach((event) => events.push(event));
    events.push({ type: 'run.ended', outcome: 'done' });
  } catch (error) {
    events.push({ type: 'run.ended', outcome: 'failed', error: describeError(error) });
  }
  const output = events.filter(({ type }) => type !== 'run.started');
  return [
    ...prompt('pasted', 'Play the stream that I pasted.'),
    ...output.flatMap((event) => emit(event, 30)),
  ];
}

export const PasteAStream: StoryObj<Args> = {
  render: ({ verbose, thinking }) => {
    const watch = async (event: SubmitEvent): Promise<void> => {
      event.preventDefault();
      const form = event.target as HTMLFormElement;
      const steps = await stepsOf(String(new FormData(form).get('capture')));
      Object.assign(form.previousElementSibling ?? {}, { steps });
    };
    return html`<div class="with-controls">
      <turn-player autoplay .verbose=${verbose} .thinking=${thinking}></turn-player>
      <form class="controls" dir="ltr" lang="en" @submit=${watch}>
        <label>
          A captured response, in any supported format. It does not leave this page.
          <textarea name="capture" rows="5" .value=${sampleStream}></textarea>
        </label>
        <button>Watch</button>
      </form>
    </div>`;
  },
};
