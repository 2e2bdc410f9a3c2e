import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { Patch } from '#core';
import {
  created,
  deleted,
  edit,
  longFile,
  notADiff,
  renamed,
} from '#elements/components/diff-panel/fixtures/patches.js';
import type { DiffPanel } from '#elements';
import { run } from './code/origins.js';
import { typeOut } from './setups/application.js';

const controls = [
  'patch',
  'streaming',
  'incomplete',
  'unified',
  'selectable',
  'fold',
  'review',
] as const;
type Args = Pick<DiffPanel, (typeof controls)[number]>;
type Story = StoryObj<Args>;

export default {
  title: 'Elements/diff-panel',
  component: 'diff-panel',
  parameters: { controls: { include: [...controls] } },
  args: {
    patch: edit,
    streaming: false,
    incomplete: false,
    unified: false,
    selectable: false,
    fold: 30,
  },
  render: (args) =>
    html`<diff-panel
      .patch=${args.patch}
      .streaming=${args.streaming}
      .incomplete=${args.incomplete}
      .unified=${args.unified}
      .selectable=${args.selectable}
      .fold=${args.fold}
      .review=${args.review}
    ></diff-panel>`,
} satisfies Meta<Args>;

const reviewed = (status: Patch['status'], more: Partial<Patch> = {}): Story => ({
  args: { review: { id: 'patch', number: 3, text: edit, status, ...more } },
});

export const Split: Story = {};
export const Unified: Story = { args: { unified: true } };
export const SeveralFiles: Story = { args: { patch: edit + created + deleted + renamed } };
export const Folded: Story = { args: { patch: longFile(400), fold: 12 } };
export const Selectable: Story = { args: { patch: edit + created, selectable: true } };
export const NotADiff: Story = { args: { patch: notADiff } };
export const CutOff: Story = { args: { patch: edit.slice(0, 330), incomplete: true } };

export const Streaming: Story = {
  parameters: { controls: { disable: true } },
  render: () => html`<diff-panel streaming ${run(typeOut, edit + created)}></diff-panel>`,
};

export const TwoTexts: Story = {
  parameters: { controls: { disable: true } },
  render: () =>
    html`<diff-panel
      path="config.json"
      .oldText=${'{\n  "retries": 1,\n  "verbose": true\n}\n'}
      .newText=${'{\n  "retries": 3,\n  "timeout": 5000,\n  "verbose": true\n}\n'}
    ></diff-panel>`,
};

export const Pending = reviewed('pending');
export const Applied = reviewed('applied', {
  moved: [{ path: 'src/cart.ts', hunk: 2, statedLine: 41, line: 44 }],
});
export const PartlyApplied = reviewed('partly-applied', { excluded: [{ file: 0, hunk: 1 }] });
export const Rejected = reviewed('rejected');
export const Failed = reviewed('failed', {
  reason: 'No match for hunk 2 of src/cart.ts: the file does not have its lines in that order.',
});
export const UndoRefused = reviewed('applied', {
  reason: 'src/cart.ts has changed since the patch was applied, so nothing was undone.',
});
export const Undone = reviewed('undone');
