import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { NewMessage } from '#core';
import type { ChatTranscript } from '#elements';
import { made, run } from './code/origins.js';
import { longChat, scrollUp } from './setups/application.js';
import { thinkingControl } from './support/controls.js';
import { answer } from './support/samples.js';
import { stamp } from './support/script.js';
import { conversationAfter } from './support/sessions.js';
import { codingTurn, researchTurn } from './support/turns.js';

type Args = Pick<ChatTranscript, 'streaming' | 'editable' | 'verbose' | 'thinking'>;

export default {
  title: 'Elements/chat-transcript',
  component: 'chat-transcript',
  parameters: {
    fill: true,
    controls: { include: ['streaming', 'editable', 'verbose', 'thinking'] },
  },
  args: { streaming: false, editable: true, verbose: false, thinking: 'auto' },
  argTypes: { thinking: thinkingControl },
} satisfies Meta<Args>;

const transcript = (messages: readonly NewMessage[], script?: unknown): StoryObj<Args> => ({
  render: ({ streaming, editable, verbose, thinking }) =>
    html`<chat-transcript
      style="height: 100%"
      .messages=${messages}
      .streaming=${streaming}
      .editable=${editable}
      .verbose=${verbose}
      .thinking=${thinking}
      ${script}
    ></chat-transcript>`,
});

const { messages } = conversationAfter(stamp([...researchTurn, ...codingTurn]));

export const FromProperties = transcript(messages);
export const Empty = transcript([]);
export const Long = transcript(made(longChat, 400, answer));
export const ScrolledUp = transcript(messages, run(scrollUp));
