import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { HostStatus } from '#core';
import type { StopButton } from '#elements';
import { once } from './code/origins.js';
import { sessionAfter } from './support/sessions.js';
import { opening } from './support/turns.js';

type Args = Pick<StopButton, 'active'>;

export default {
  title: 'Elements/stop-button',
  component: 'stop-button',
  parameters: { controls: { include: ['active'] } },
  render: ({ active }) => html`<stop-button .active=${active}></stop-button>`,
} satisfies Meta<Args>;

export const Active: StoryObj<Args> = { args: { active: true } };

/** With no run to stop, it draws nothing. */
export const Idle: StoryObj<Args> = { args: { active: false } };

const inSession = (status?: Partial<HostStatus>): StoryObj => ({
  render: () =>
    html`<agent-session .session=${once(() => sessionAfter(opening, status))}>
      <turn-status></turn-status>
      <stop-button></stop-button>
    </agent-session>`,
});

/** It stops the run of the session around it, and then goes away. */
export const InASession = inSession();

/** Press it. The run goes on until the host can be reached. */
export const Offline = inSession({ connection: 'offline' });

/** It is not offered by a host that cannot stop a run. */
export const CannotStop = inSession({ capabilities: { stop: false } });
