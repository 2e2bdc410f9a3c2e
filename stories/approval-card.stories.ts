import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { ApprovalCard } from '#elements';
import { approval, patch } from './support/samples.js';

type Args = Pick<ApprovalCard, 'ask'>;
type Story = StoryObj<Args>;

export default {
  title: 'Elements/approval-card',
  component: 'approval-card',
  parameters: { controls: { include: ['ask'] } },
  render: ({ ask }) => html`<approval-card .ask=${ask}></approval-card>`,
} satisfies Meta<Args>;

export const HostOptions: Story = { args: { ask: approval } };

export const DefaultOptions: Story = {
  args: {
    ask: {
      id: 'fetch',
      kind: 'approval',
      name: 'fetch',
      detail: 'This address is on your own machine.',
      input: { url: 'http://127.0.0.1/rates' },
    },
  },
};

export const Diff: Story = {
  args: { ask: { id: 'edit', kind: 'approval', title: 'Edit src/cart.ts?', diffs: [{ patch }] } },
};
