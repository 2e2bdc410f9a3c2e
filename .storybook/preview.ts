import {
  setCustomElementsManifest,
  type Decorator,
  type Preview,
} from '@storybook/web-components-vite';
import { html } from 'lit';
import { action } from 'storybook/actions';
import manifest from '../custom-elements.json' with { type: 'json' };
import '#elements/define';
import './preview.css';

setCustomElementsManifest(manifest);

for (const type of ['lt-send', 'lt-stop', 'lt-answer', 'lt-command', 'lt-pause']) {
  document.addEventListener(type, (event) => action(type)({ ...event }));
}

/** The switches set what an application would set on its own page. */
const onPage: Decorator = (story, { globals, parameters }) => {
  const page = document.documentElement;
  page.dataset.theme = globals.theme;
  page.lang = globals.language;
  const natural = globals.language === 'ar' ? 'rtl' : 'ltr';
  page.dir = globals.direction === 'auto' ? natural : globals.direction;
  return html`<main class=${parameters.fill ? 'fill' : 'column'}>${story()}</main>`;
};

const toolbar = (title: string, icon: string, items: Record<string, string>): object => ({
  description: title,
  toolbar: {
    icon,
    dynamicTitle: true,
    items: Object.entries(items).map(([value, title]) => ({ value, title })),
  },
});

const preview: Preview = {
  decorators: [onPage],
  globalTypes: {
    theme: toolbar('Theme', 'mirror', { system: 'System theme', light: 'Light', dark: 'Dark' }),
    direction: toolbar('Direction', 'transfer', {
      auto: 'Direction of language',
      ltr: 'Left to right',
      rtl: 'Right to left',
    }),
    language: toolbar('Language', 'globe', { en: 'English', ar: 'العربية', ja: '日本語' }),
  },
  initialGlobals: { theme: 'system', direction: 'auto', language: 'en' },
  parameters: {
    layout: 'fullscreen',
    controls: { expanded: true },
    options: { storySort: { order: ['Whole turns', 'Elements', 'Themes and languages', 'API'] } },
  },
};

export default preview;
