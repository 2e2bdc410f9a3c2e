import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { SessionDirectory } from '#core';
import { sampleDirectory } from './support/directories.js';

export default {
  title: 'Elements/session-list',
  component: 'session-list',
  parameters: { controls: { disable: true } },
} satisfies Meta;

const listOf = (directory: () => SessionDirectory): StoryObj => ({
  render: () =>
    html`<div style="max-width: 18rem">
      <session-list session-id="chat-0" .directory=${directory()}></session-list>
    </div>`,
});

export const ByDay: StoryObj = listOf(() => sampleDirectory());
export const TenThousand: StoryObj = listOf(() => sampleDirectory(10_000));
export const Empty: StoryObj = listOf(() => sampleDirectory(0));
export const Loading: StoryObj = listOf(() =>
  sampleDirectory(0, { list: () => new Promise(() => undefined) }),
);
export const Failed: StoryObj = listOf(() =>
  sampleDirectory(0, { list: () => Promise.reject(new Error('The server answered 503.')) }),
);

export const InAChat: StoryObj = {
  render: () => html`<agent-chat session-id="chat-0" .directory=${sampleDirectory()}></agent-chat>`,
};
