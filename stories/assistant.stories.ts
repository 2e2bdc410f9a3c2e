import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { HostStatus } from '#core';
import { once } from './code/origins.js';
import { actions, mentions, upload } from './setups/application.js';
import { smallPrint } from './setups/renderers.js';
import type { Step } from './support/script.js';
import { sessionAfter } from './support/sessions.js';
import * as shop from './support/shop.js';

export default {
  title: 'Chats/For customers',
  component: 'agent-chat',
  parameters: { fill: true, controls: { disable: true } },
} satisfies Meta;

const chat = (steps: readonly Step[], status?: Partial<HostStatus>): StoryObj => ({
  render: () =>
    html`<agent-chat
      variant="assistant"
      feedback
      greeting=${shop.greeting}
      .session=${once(() => sessionAfter(steps, status))}
      .participants=${shop.participants}
      .suggestions=${shop.suggestions}
      .mentions=${mentions}
      .upload=${upload}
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

/** The default variant, with an application's names, actions and footer. */
export const OwnActions: StoryObj = {
  render: () =>
    html`<agent-chat
      feedback
      .session=${once(() => sessionAfter(shop.answered))}
      .participants=${{ ...shop.participants, user: { name: 'Customer' } }}
      .actions=${actions}
      .renderers=${smallPrint}
    ></agent-chat>`,
};
