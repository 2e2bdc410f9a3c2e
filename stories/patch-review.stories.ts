import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import { withReview } from '#patch/review/review.js';
import { createEngine, createSession, type Patch, type Runner } from '#core';
import { created, edit } from '#elements/components/diff-panel/fixtures/patches.js';
import type { PatchReview } from '#elements';
import { memoryWorkspace, parsePatch } from '#patch';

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
  render() {
    const cart = parsePatch(edit)
      .flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines))
      .map(({ kind, text }) => (kind === 'added' ? '' : `${text}\n`));
    const workspace = memoryWorkspace({ 'src/cart.ts': cart.join('') });
    const delta = `The total ignored each item's count.\n\n\`\`\`diff\n${edit}${created}\`\`\`\n`;
    const runner: Runner = () => [{ type: 'message.delta', kind: 'text', delta }];
    const session = createSession({ host: withReview(createEngine({ runner }), workspace) });
    void session.send('Why is the total too low?');
    return html`<agent-chat .session=${session}></agent-chat>`;
  },
};
