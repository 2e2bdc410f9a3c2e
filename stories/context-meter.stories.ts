import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import '#elements/define/context-meter';
import type { ContextMeter } from '#elements';

type Args = Pick<ContextMeter, 'used' | 'size'>;
type Story = StoryObj<Args>;

export default {
  title: 'Elements/context-meter',
  component: 'context-meter',
  parameters: { controls: { include: ['used', 'size'] } },
  args: { used: 62_000, size: 200_000 },
  render: ({ used, size }) => html`<context-meter .used=${used} .size=${size}></context-meter>`,
} satisfies Meta<Args>;

export const PartlyFull: Story = {};
export const NearlyEmpty: Story = { args: { used: 1200 } };
export const NearlyFull: Story = { args: { used: 178_000 } };
