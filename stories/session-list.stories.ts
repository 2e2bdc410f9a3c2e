import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import { made, once } from './code/origins.js';
import { sampleDirectory } from './setups/sessions.js';

export default {
  title: 'Elements/session-list',
  component: 'session-list',
  parameters: { controls: { disable: true } },
} satisfies Meta;

const listOf = (...args: Parameters<typeof sampleDirectory>): StoryObj => ({
  render: () =>
    html`<div style="max-width: 18rem">
      <session-list
        session-id="chat-0"
        .directory=${once(() => made(sampleDirectory, ...args))}
      ></session-list>
    </div>`,
});

export const ByDay = listOf(12);
export const TenThousand = listOf(10_000);
export const Empty = listOf(0);
export const Loading = listOf(0, { list: () => new Promise(() => undefined) });
export const Failed = listOf(0, {
  list: () => Promise.reject(new Error('The server answered 503.')),
});

export const InAChat: StoryObj = {
  parameters: { fill: true },
  render: () =>
    html`<agent-chat
      session-id="chat-0"
      .directory=${once(() => made(sampleDirectory, 12))}
    ></agent-chat>`,
};
