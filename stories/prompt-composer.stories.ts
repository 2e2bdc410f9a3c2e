import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { PromptComposer } from '#elements';
import { run } from './code/origins.js';
import { dropFiles } from './setups/application.js';
import { info } from './support/samples.js';

type Args = Pick<PromptComposer, 'value' | 'running' | 'queue' | 'attachments' | 'accept'>;
type Story = StoryObj<Args>;

const commands = [{ name: 'help', description: 'List the commands' }, ...(info.commands ?? [])];

export default {
  title: 'Elements/prompt-composer',
  component: 'prompt-composer',
  parameters: { controls: { include: ['value', 'running', 'queue', 'attachments', 'accept'] } },
  args: { value: '', running: false, queue: [], attachments: true, accept: '' },
  render: ({ value, running, queue, attachments, accept }, { parameters }) =>
    html`<prompt-composer
      style="margin-top: 7rem"
      .value=${value}
      .running=${running}
      .queue=${queue}
      .attachments=${attachments}
      .accept=${accept}
      .commands=${commands}
      ${parameters.script}
    ></prompt-composer>`,
} satisfies Meta<Args>;

export const Empty: Story = {};
export const Grown: Story = {
  args: { value: 'Three things, please:\n1. fix the test\n2. update the changelog\n3. commit' },
};
export const Completions: Story = { args: { value: '/' } };

export const RunningWithAQueue: Story = {
  args: {
    running: true,
    queue: ['Then update the changelog', 'And open a pull request'].map((text) => ({
      id: text,
      text,
    })),
  },
};

export const Attachments: Story = {
  args: { value: 'What went wrong here?', accept: 'text/*,image/*' },
  parameters: { script: run(dropFiles) },
};
