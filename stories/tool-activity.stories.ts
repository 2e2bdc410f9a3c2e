import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { ToolActivity } from '#elements';
import { replyAfter } from './support/sessions.js';
import { approving, codingTurn, opening, untilApproval } from './support/turns.js';

type Args = Pick<ToolActivity, 'parts'>;

export default {
  title: 'Elements/tool-activity',
  component: 'tool-activity',
  parameters: { controls: { include: ['parts'] } },
  render: ({ parts }) => html`<tool-activity .parts=${parts}></tool-activity>`,
} satisfies Meta<Args>;

export const CallRunning: StoryObj<Args> = {
  args: { parts: replyAfter([...opening, ...untilApproval, ...approving])?.parts },
};
export const BetweenCalls: StoryObj<Args> = { args: { parts: replyAfter(codingTurn)?.parts } };
