import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { Message, Part } from '#core';
import type { ChatMessage } from '#elements';
import { made, once } from './code/origins.js';
import { longReply } from './setups/application.js';
import { image, planAt, table } from './support/samples.js';
import { replyAfter } from './support/sessions.js';
import { codingTurn, failedTurn, interruptedTurn, researchTurn } from './support/turns.js';

type Args = Pick<ChatMessage, 'message' | 'versions' | 'streaming' | 'editable' | 'verbose'>;
type Story = StoryObj<Args>;

export default {
  title: 'Elements/chat-message',
  component: 'chat-message',
  parameters: {
    controls: { include: ['message', 'versions', 'streaming', 'editable', 'verbose'] },
  },
  args: { streaming: false, editable: true, verbose: false },
  render: ({ message, versions, streaming, editable, verbose }) =>
    html`<chat-message
      .message=${message}
      .versions=${versions}
      .streaming=${streaming}
      .editable=${editable}
      .verbose=${verbose}
    ></chat-message>`,
} satisfies Meta<Args>;

type Unnumbered<Each> = Each extends Part ? Omit<Each, 'id'> : never;

function messageOf(role: Message['role'], ...parts: Unnumbered<Part>[]): Message {
  const numbered = parts.map((part, index) => ({ ...part, id: String(index) }));
  return { id: 'this', parentId: null, role, parts: numbered };
}

export const Reply: Story = { args: { message: replyAfter(codingTurn) } };
export const SourcesAndFiles: Story = { args: { message: replyAfter(researchTurn) } };
export const Interrupted: Story = { args: { message: replyAfter(interruptedTurn) } };
export const Failed: Story = { args: { message: replyAfter(failedTurn) } };

/** Only the latest steps are drawn. The line above them opens the rest, a page at a time. */
export const LongRun: Story = {
  parameters: { controls: { disable: true } },
  render: () => html`<chat-message .message=${once(() => made(longReply, 3000))}></chat-message>`,
};

export const PromptWithVersions: Story = {
  args: {
    versions: ['earlier', 'this', 'later'],
    message: messageOf(
      'user',
      { type: 'file', ...image },
      { type: 'file', ...table },
      { type: 'text', text: 'Does the chart match the table?' },
    ),
  },
};

export const Plan: Story = {
  args: { streaming: true, message: messageOf('assistant', { type: 'plan', entries: planAt(1) }) },
};

export const Notices: Story = {
  args: {
    message: {
      ...messageOf(
        'assistant',
        {
          type: 'notice',
          topic: 'compaction',
          text: 'Earlier messages were summarised.',
          detail: '41 messages became 900 tokens.',
        },
        { type: 'notice', topic: 'retry', text: 'The provider is busy. Trying again in 2 s.' },
        { type: 'notice', topic: 'loop', text: 'Loop 1 started: watcher, every 5 minutes.' },
        {
          type: 'notice',
          topic: 'advisor',
          text: 'The advisor suggests a test for negative discounts.',
        },
        {
          type: 'notice',
          topic: 'iteration-limit',
          level: 'warning',
          text: 'Stopped after 25 steps.',
        },
        { type: 'notice', level: 'error', text: 'The workspace is read-only.' },
      ),
      finishReason: 'length',
    },
  },
};
