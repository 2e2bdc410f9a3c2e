import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { Theme } from '#elements';
import { once, run } from './code/origins.js';
import { setTheme } from './setups/application.js';
import { emit, type Step } from './support/script.js';
import { sessionAfter } from './support/sessions.js';
import { arabicTurn, codingTurn, japaneseTurn, subAgentTurn } from './support/turns.js';

export default { title: 'Chats/Themes and languages', parameters: { fill: true } } satisfies Meta;

const chat = (steps: readonly Step[], globals = {}): StoryObj => ({
  globals,
  render: () => html`<agent-chat .session=${once(() => sessionAfter(steps))}></agent-chat>`,
});

export const Dark = chat(codingTurn, { theme: 'dark' });
export const Arabic = chat(arabicTurn, { language: 'ar' });
export const Japanese = chat(japaneseTurn, { language: 'ja' });

export const AgentAccent = chat([
  ...emit({ type: 'session.updated', info: { accent: '#d9480f' } }),
  ...subAgentTurn,
]);

export const JsonTheme: StoryObj<{ theme: Theme }> = {
  args: {
    theme: {
      background: { light: '#fdfaf4', dark: '#1b1815' },
      raised: { light: '#f4eee2', dark: '#29241f' },
      border: { light: '#e6ddcb', dark: '#3a332b' },
      codeBackground: { light: '#f9f4ea', dark: '#211d19' },
      accent: { light: '#a4470f', dark: '#f0a070' },
      font: 'Charter, Georgia, serif',
      fontSize: '1rem',
      radius: '4px',
      radiusSmall: '3px',
    },
  },
  render: ({ theme }) =>
    html`<agent-chat
      .session=${once(() => sessionAfter(codingTurn))}
      ${run(setTheme, theme)}
    ></agent-chat>`,
};
