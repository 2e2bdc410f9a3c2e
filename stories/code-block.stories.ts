import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { CodeBlock } from '#elements';
import { source } from './support/samples.js';

type Args = Pick<CodeBlock, 'code' | 'language' | 'fold'>;
type Story = StoryObj<Args>;

export default {
  title: 'Elements/code-block',
  component: 'code-block',
  parameters: { controls: { include: ['code', 'language', 'fold'] } },
  args: { code: source, language: 'ts', fold: 8 },
  render: ({ code, language, fold }) =>
    html`<code-block .code=${code} .language=${language} .fold=${fold}></code-block>`,
} satisfies Meta<Args>;

export const Highlighted: Story = {};
export const Folded: Story = { args: { code: [source, source, source].join('\n\n') } };
export const UnknownLanguage: Story = { args: { language: 'ledger', code: '2026-01-01  9.05' } };
export const WideLine: Story = {
  args: { language: 'sh', code: `grep --recursive ${'--exclude "*.min.js" '.repeat(12)}total src` },
};
