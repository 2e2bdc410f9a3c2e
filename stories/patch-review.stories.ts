import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { Patch } from '#core';
import { created, edit } from '#elements/components/diff-panel/fixtures/patches.js';
import type { PatchReview } from '#elements';
import { parsePatch } from '#patch';
import { made, once } from './code/origins.js';
import { reviewSession } from './setups/sessions.js';

type Args = Pick<PatchReview, 'patches' | 'allowAll'>;
type Story = StoryObj<Args>;

export default {
  title: 'Elements/patch-review',
  component: 'patch-review',
  parameters: { controls: { include: ['patches', 'allowAll'] } },
  render: ({ patches, allowAll }) =>
    html`<patch-review .patches=${patches} .allowAll=${allowAll}></patch-review>`,
} satisfies Meta<Args>;

const pending = (text: string, index = 0): Patch => ({
  id: `patch-${index}`,
  number: index + 1,
  text,
  status: 'pending',
});

export const OnePatch: Story = { args: { patches: [pending(edit + created)] } };
export const Queue: Story = { args: { patches: [created, edit].map(pending) } };
export const AllowingAll: Story = { args: { patches: [], allowAll: true } };

/** The real review layer on a workspace in memory: apply, leave hunks out, and undo. */
export const InAChat: Story = {
  parameters: { fill: true },
  render() {
    const cart = parsePatch(edit)
      .flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines))
      .map(({ kind, text }) => (kind === 'added' ? '' : `${text}\n`));
    const files = { 'src/cart.ts': cart.join('') };
    const reply = `The total ignored each item's count.\n\n\`\`\`diff\n${edit}${created}\`\`\`\n`;
    const session = once(() => made(reviewSession, files, 'Why is the total too low?', reply));
    return html`<agent-chat .session=${session}></agent-chat>`;
  },
};
