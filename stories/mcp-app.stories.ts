import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import '#elements/define/mcp-app';
import type { McpApp } from '#elements';
import { diceClient, rolled } from './support/dice-app.js';

type Args = Pick<McpApp, 'client' | 'result' | 'allows' | 'label'>;
type Story = StoryObj<Args>;

export default {
  title: 'Elements/mcp-app',
  component: 'mcp-app',
  parameters: { controls: { include: ['label'] } },
  args: { client: diceClient, result: rolled([2, 6, 3]), label: 'dice' },
  render: ({ client, result, allows, label }) =>
    html`<mcp-app
      tool="roll"
      .client=${client}
      .result=${result}
      .allows=${allows}
      .label=${label}
    ></mcp-app>`,
} satisfies Meta<Args>;

export const AsksFirst: Story = {};
export const Allowed: Story = { args: { allows: (tool) => tool === 'roll' } };
export const Loading: Story = {
  args: { client: { ...diceClient, readResource: () => new Promise(() => undefined) } },
};
export const Failed: Story = {
  args: {
    client: {
      ...diceClient,
      readResource: () =>
        Promise.reject(new Error('The MCP server "dice" stopped before it answered.')),
    },
  },
};
