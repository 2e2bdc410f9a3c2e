import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import '#elements/define/mcp-app';
import type { McpApp } from '#elements';
import { made, once } from './code/origins.js';
import { diceClient, rolled } from './setups/dice-app.js';

type Args = Pick<McpApp, 'label'>;

export default {
  title: 'Elements/mcp-app',
  component: 'mcp-app',
  args: { label: 'dice' },
} satisfies Meta<Args>;

const app = (readResource?: () => Promise<never>, allows?: McpApp['allows']): StoryObj<Args> => ({
  render: ({ label }) =>
    html`<mcp-app
      tool="roll"
      .client=${once(() => made(diceClient, readResource))}
      .result=${once(() => made(rolled, [2, 6, 3]))}
      .allows=${allows}
      .label=${label}
    ></mcp-app>`,
});

export const AsksFirst = app();
export const Allowed = app(undefined, (tool) => tool === 'roll');
export const Loading = app(() => new Promise(() => undefined));
export const Failed = app(() =>
  Promise.reject(new Error('The MCP server "dice" stopped before it answered.')),
);
