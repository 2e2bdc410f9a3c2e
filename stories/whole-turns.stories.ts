import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import { made, once } from './code/origins.js';
import { decodedSession } from './setups/sessions.js';
import { thinkingControl } from './support/controls.js';
import { definePasteStream, stepsOf } from './support/paste-stream.js';
import { info } from './support/samples.js';
import type { Step } from './support/script.js';
import { sessionAfter } from './support/sessions.js';
import { defineTurnPlayer } from './support/turn-player.js';
import {
  codingTurn,
  failedTurn,
  interruptedTurn,
  researchTurn,
  subAgentTurn,
} from './support/turns.js';

defineTurnPlayer();
definePasteStream();

interface Args {
  verbose: boolean;
  thinking: string;
}

export default {
  title: 'Chats/Whole turns',
  parameters: { fill: true },
  args: { verbose: false, thinking: 'auto' },
  argTypes: { thinking: thinkingControl },
} satisfies Meta<Args>;

const replay = (steps: readonly Step[]): StoryObj<Args> => ({
  render: ({ verbose, thinking }) =>
    html`<turn-player .steps=${steps}
      ><agent-chat
        .session=${once(() => sessionAfter(steps))}
        .verbose=${verbose}
        .thinking=${thinking}
      ></agent-chat
    ></turn-player>`,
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

export const PasteAStream: StoryObj<Args> = {
  loaders: async () => ({ steps: await stepsOf(sampleStream) }),
  render: ({ verbose, thinking }, { loaded }) =>
    html`<turn-player .steps=${once(() => loaded.steps)}>
      <agent-chat
        .session=${once(() => made(decodedSession, sampleStream, info))}
        .verbose=${verbose}
        .thinking=${thinking}
      ></agent-chat>
      <paste-stream slot="bar" .sample=${sampleStream}></paste-stream>
    </turn-player>`,
};
