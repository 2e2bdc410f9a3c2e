import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { NewMessage } from '#core';
import type { ChatTranscript } from '#elements';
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

const transcript = (messages: readonly NewMessage[]): StoryObj<Args> => ({
  render: ({ streaming, editable, verbose, thinking }) =>
    html`<chat-transcript
      class="filling"
      .messages=${messages}
      .streaming=${streaming}
      .editable=${editable}
      .verbose=${verbose}
      .thinking=${thinking}
    ></chat-transcript>`,
});

const numbered = (index: number): NewMessage => ({
  id: String(index),
  role: index % 2 ? 'assistant' : 'user',
  parts: [{ type: 'text', id: '0', text: index % 2 ? answer : `Question ${index / 2 + 1}` }],
});

const { messages } = conversationAfter(stamp([...researchTurn, ...codingTurn]));

export const FromProperties = transcript(messages);
export const Empty = transcript([]);
export const Long = transcript(Array.from({ length: 400 }, (_, index) => numbered(index)));

export const ScrolledUp: StoryObj<Args> = {
  ...transcript(messages),
  play: async ({ canvasElement }) => {
    await new Promise((resolve) => setTimeout(resolve, 300));
    const root = canvasElement.querySelector('chat-transcript')?.shadowRoot;
    root?.querySelector('[part=scroller]')?.scrollTo({ top: 0 });
  },
};
