import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { TurnStatus } from '#elements';
import { once } from './code/origins.js';

type Args = Pick<TurnStatus, 'phase' | 'model' | 'usage' | 'connection'>;
type Story = StoryObj<Args>;

const usage = { inputTokens: 12_480, outputTokens: 386 };

export default {
  title: 'Elements/turn-status',
  component: 'turn-status',
  parameters: { controls: { include: ['phase', 'model', 'usage', 'connection'] } },
  args: { phase: 'idle', model: 'scripted-model', usage, connection: 'online' },
  argTypes: {
    phase: { control: 'inline-radio', options: ['idle', 'waiting', 'streaming', 'approval'] },
    connection: { control: 'inline-radio', options: ['connecting', 'online', 'offline', 'closed'] },
  },
  render: ({ phase, model, usage, connection }) =>
    html`<turn-status
      .phase=${phase}
      .model=${model}
      .usage=${usage}
      .connection=${connection}
      .startedAt=${once(Date.now)}
    ></turn-status>`,
} satisfies Meta<Args>;

export const Waiting: Story = { args: { phase: 'waiting' } };
export const Streaming: Story = { args: { phase: 'streaming' } };
export const AwaitingApproval: Story = { args: { phase: 'approval' } };
export const Totals: Story = {};
export const WithCost: Story = {
  args: { usage: { ...usage, cost: { amount: 0.043, currency: 'USD' } } },
};
export const Offline: Story = { args: { connection: 'offline' } };
export const Closed: Story = { args: { connection: 'closed' } };
