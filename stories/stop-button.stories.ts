import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { StopButton } from '#elements';

type Args = Pick<StopButton, 'active'>;

export default {
  title: 'Elements/stop-button',
  component: 'stop-button',
  parameters: { controls: { include: ['active'] } },
  argTypes: { active: { control: 'boolean' } },
  render: ({ active }) => html`<stop-button .active=${active}></stop-button>`,
} satisfies Meta<Args>;

export const Active: StoryObj<Args> = { args: { active: true } };
