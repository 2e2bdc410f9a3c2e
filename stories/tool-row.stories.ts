import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { ToolCall, ToolRow } from '#elements';
import { weatherCard } from './setups/renderers.js';
import { patch, source, testOutput } from './support/samples.js';
import { replyAfter } from './support/sessions.js';
import { subAgentTurn } from './support/turns.js';

type Args = Pick<ToolRow, 'tool' | 'open' | 'verbose'>;
type Story = StoryObj<Args>;

export default {
  title: 'Elements/tool-row',
  component: 'tool-row',
  parameters: { controls: { include: ['tool', 'open', 'verbose'] } },
  args: { open: false, verbose: false },
  render: ({ tool, open, verbose }) =>
    html`<tool-row .tool=${tool} .open=${open} .verbose=${verbose}></tool-row>`,
} satisfies Meta<Args>;

const took = (endedAt: number): Partial<ToolCall> => ({ startedAt: 0, endedAt });
const exec = { name: 'exec', input: { command: 'npm test -- cart' } };
const read = { name: 'read_file', input: { path: 'src/cart.ts' }, ...took(42) };

const eachState: ToolCall[] = [
  { name: 'write', state: 'input-streaming', inputText: '{"path": "src/disc' },
  { ...exec, state: 'awaiting-approval' },
  { ...exec, state: 'running' },
  { ...read, state: 'done', output: source },
  {
    name: 'fetch',
    state: 'failed',
    input: { url: 'http://127.0.0.1/rates' },
    error: 'The server answered 503.',
    ...took(2300),
  },
  { name: 'exec', state: 'denied', input: { command: 'git push --force' } },
  { ...exec, state: 'interrupted', ...took(74_000) },
  { ...exec, state: 'interrupted', outcomeUnknown: true },
];

export const EveryState: Story = {
  render: ({ open, verbose }) =>
    html`${eachState.map(
      (tool) => html`<tool-row .tool=${tool} .open=${open} .verbose=${verbose}></tool-row>`,
    )}`,
};

export const PartialArguments: Story = { args: { tool: eachState[0], open: true } };

export const LongResult: Story = {
  args: { tool: { ...read, state: 'done', output: `${source}\n\n`.repeat(6) }, open: true },
};

export const LiveOutput: Story = {
  args: { tool: { ...exec, state: 'running', liveOutput: testOutput.repeat(4) } },
};

export const Edit: Story = {
  args: { tool: { ...read, name: 'edit', state: 'done', diffs: [{ patch }] } },
};

export const SubAgent: Story = {
  args: { tool: replyAfter(subAgentTurn)?.parts.find((part) => part.type === 'tool') },
};

export const Verbose: Story = {
  args: {
    verbose: true,
    open: true,
    tool: {
      ...exec,
      ...took(1400),
      state: 'done',
      raw: '/exec npm test -- cart',
      liveOutput: testOutput,
      output: { exitCode: 0 },
    },
  },
};

/** The card is the page's own DOM, which the page's CSS reaches. */
export const CustomRenderer: Story = {
  args: { tool: { name: 'weather', state: 'done', input: { city: 'Lisbon' }, output: 23 } },
  render: ({ tool, open, verbose }) =>
    html`<tool-row
      .tool=${tool}
      .open=${open}
      .verbose=${verbose}
      .renderers=${weatherCard}
    ></tool-row>`,
};
