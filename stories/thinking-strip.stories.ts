import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { ThinkingStrip } from '#elements';
import { thinkingControl } from './support/controls.js';
import { endedReply } from './support/ended-reply.js';
import { reasoning } from './support/samples.js';
import { think } from './support/script.js';

type Args = Pick<ThinkingStrip, 'text' | 'streaming' | 'duration' | 'mode'>;
type Story = StoryObj<Args>;

export default {
  title: 'Elements/thinking-strip',
  component: 'thinking-strip',
  parameters: { controls: { include: ['text', 'streaming', 'duration', 'mode'] } },
  args: { text: reasoning, streaming: false, duration: 4200, mode: 'auto' },
  argTypes: { mode: thinkingControl },
  render: ({ text, streaming, duration, mode }) =>
    html`<thinking-strip
      .text=${text}
      .streaming=${streaming}
      .duration=${duration}
      .mode=${mode}
    ></thinking-strip>`,
} satisfies Meta<Args>;

export const Streaming: Story = { args: { streaming: true } };
export const LongPreview: Story = { args: { streaming: true, text: `${reasoning}\n\n`.repeat(8) } };
export const Folded: Story = {};
export const AlwaysOpen: Story = { args: { mode: 'open' } };
export const Collapsed: Story = { args: { mode: 'collapsed', streaming: true } };

/** The reasoning stays as far as it got. The message around it says why it ended. */
export const Stopped = endedReply(think(reasoning.slice(0, 120)), 'interrupted');
export const Failed = endedReply(think(reasoning.slice(0, 120)), 'failed');
