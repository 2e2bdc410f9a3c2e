import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { HostStatus, Message } from '#core';
import type { MessageAction, Renderers } from '#elements';
import type { Step } from './support/script.js';
import { sessionAfter } from './support/sessions.js';
import * as shop from './support/shop.js';

export default {
  title: 'For customers',
  component: 'agent-chat',
  parameters: { fill: true, controls: { disable: true } },
} satisfies Meta;

const chat = (steps: readonly Step[], status?: Partial<HostStatus>): StoryObj => ({
  render: () =>
    html`<agent-chat
      variant="assistant"
      feedback
      greeting=${shop.greeting}
      .session=${guard([steps], () => sessionAfter(steps, status))}
      .participants=${shop.participants}
      .suggestions=${shop.suggestions}
      .mentions=${shop.mentions}
      .upload=${shop.upload}
    ></agent-chat>`,
});

/** Type `@` for a product, or attach a file to see it upload. */
export const Empty = chat([]);
export const Waiting = chat(shop.asked);
export const UsingATool = chat(shop.looking);
export const Streaming = chat(shop.answering);
export const Answered = chat(shop.answered);
export const AwaitingApproval = chat(shop.approving);
export const Failed = chat(shop.failed);
export const WithFiles = chat(shop.withFiles);
export const Offline = chat(shop.answered, { connection: 'offline' });

const actions: MessageAction[] = [
  { id: 'save', label: 'Save', icon: 'M4 2.5h8v11l-4-3-4 3z', run: () => undefined },
  {
    id: 'ticket',
    label: 'Open a ticket',
    roles: ['assistant'],
    run: () => Promise.reject(new Error('Sign in to open a ticket.')),
  },
];

const renderers: Renderers = {
  footer(container, { role }: Message) {
    if (role !== 'assistant') return;
    container.textContent = 'Delivery dates are estimates.';
    container.style.cssText = 'margin-top: 8px; font-size: 12px';
  },
};

/** The default variant, with an application's names, actions and footer. */
export const OwnActions: StoryObj = {
  render: () =>
    html`<agent-chat
      feedback
      .session=${guard([], () => sessionAfter(shop.answered))}
      .participants=${{ ...shop.participants, user: { name: 'Customer' } }}
      .actions=${actions}
      .renderers=${renderers}
    ></agent-chat>`,
};
