import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import { once } from './code/origins.js';
import { liveSession } from './support/sessions.js';

export default {
  title: 'Elements/agent-session',
  component: 'agent-session',
  parameters: { controls: { disable: true } },
} satisfies Meta;

export const OwnLayout: StoryObj = {
  render: () =>
    html`<agent-session .session=${once(liveSession)}>
      <div style="display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px">
        <prompt-composer placeholder="Here the composer comes first…"></prompt-composer>
        <turn-status></turn-status>
        <approval-card></approval-card>
        <chat-transcript></chat-transcript>
      </div>
    </agent-session>`,
};
