import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import '#elements/define/session-settings';
import type { Choice, SessionInfo, SessionSetting } from '#core';
import { made, once } from './code/origins.js';
import { sessionWithModels } from './setups/sessions.js';

const models: Choice[] = [
  { value: 'swift', label: 'Swift', description: 'Quick, for everyday work' },
  { value: 'deep', label: 'Deep', description: 'Slower, for hard problems' },
  { value: 'swift-1', label: 'Swift 1', group: 'Older' },
];

const settings: SessionSetting[] = [
  {
    id: 'mode',
    label: 'Mode',
    prominent: true,
    value: 'ask',
    choices: [
      { value: 'ask', label: 'Ask first' },
      { value: 'read', label: 'Read-only' },
    ],
  },
  {
    id: 'effort',
    label: 'Reasoning effort',
    description: 'How long the model thinks before it answers',
    value: 'medium',
    choices: [
      { value: 'low', label: 'Low' },
      { value: 'medium', label: 'Medium' },
      { value: 'high', label: 'High' },
    ],
  },
];

const sessionWith = (info: SessionInfo): unknown => once(() => made(sessionWithModels, info));

export default {
  title: 'Elements/session-settings',
  component: 'session-settings',
  parameters: { controls: { disable: true } },
} satisfies Meta;

export const Models: StoryObj = {
  render: () =>
    html`<session-settings .session=${sessionWith({ models, model: 'swift' })}></session-settings>`,
};

export const WithSettings: StoryObj = {
  render: () =>
    html`<session-settings
      .session=${sessionWith({ models, model: 'swift', settings })}
    ></session-settings>`,
};

export const InAChat: StoryObj = {
  parameters: { fill: true },
  render: () => {
    const context = { used: 62_000, size: 200_000 };
    const session = sessionWith({ models, model: 'swift', settings, context });
    return html`<agent-chat .session=${session}></agent-chat>`;
  },
};
