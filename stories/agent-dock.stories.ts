import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import { live } from 'lit/directives/live.js';
import type { AgentDock } from '#elements';
import { made, once } from './code/origins.js';
import { sampleDirectory } from './setups/sessions.js';

type Args = Pick<AgentDock, 'mode' | 'open' | 'unread'>;

export default {
  title: 'Elements/agent-dock',
  component: 'agent-dock',
  parameters: {
    controls: { include: ['mode', 'open', 'unread'] },
    docs: { story: { inline: false, height: '36rem' } },
  },
  argTypes: { mode: { control: 'inline-radio', options: ['popup', 'sidebar'] } },
  args: { mode: 'popup', open: false, unread: false },
  render: ({ mode, open, unread }) =>
    html`<p>The application's page.</p>
      <agent-dock .mode=${mode} .open=${live(open)} .unread=${live(unread)}>
        <agent-chat .directory=${once(() => made(sampleDirectory, 12))}></agent-chat>
      </agent-dock>`,
} satisfies Meta<Args>;

export const Unread: StoryObj<Args> = { args: { unread: true } };

// An open dock has nothing unread.
const parameters = { controls: { exclude: ['unread'] } };

export const Popup: StoryObj<Args> = { args: { open: true }, parameters };
export const Sidebar: StoryObj<Args> = { args: { mode: 'sidebar', open: true }, parameters };
