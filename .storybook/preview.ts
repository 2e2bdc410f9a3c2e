import type { Decorator, Preview } from '@storybook/web-components-vite';
import { html } from 'lit';
import { action } from 'storybook/actions';
import { addons } from 'storybook/preview-api';
import manifest from '../custom-elements.json' with { type: 'json' };
import '#elements/define';
import { codeOf, directionOf } from '../stories/code/story-code.js';
import { ThemedPage } from './docs-blocks.js';
import './preview.css';

for (const type of ['lt-send', 'lt-stop', 'lt-answer', 'lt-command', 'lt-pause']) {
  document.addEventListener(type, (event) => action(type)({ ...event }));
}

/** The switches set what an application would set on its own page. */
const onPage: Decorator = (story, context) => {
  const { globals, parameters, viewMode } = context;
  const template = story();
  const layout = parameters.fill ? 'fill' : 'column';
  const language = { lang: globals.language, dir: directionOf(globals) };
  if (viewMode === 'docs') {
    return html`<div class="in-docs ${layout}" lang=${language.lang} dir=${language.dir}>
      ${template}
    </div>`;
  }
  Object.assign(document.documentElement, language).dataset.theme = globals.theme;
  addons.getChannel().emit('liveturn/code', codeOf(template, context));
  return html`<main class=${layout}>${template}</main>`;
};

type Member = { name: string; description?: string };
const elements: { tagName: string; members?: Member[] }[] = manifest.modules.flatMap(
  ({ declarations }) => declarations as never,
);

/** A story's controls are its `args`, each with the description that the manifest has for it. */
const describeControls: NonNullable<Preview['argTypesEnhancers']>[number] = ({
  component,
  initialArgs,
  argTypes,
}) => {
  const { members = [] } = elements.find(({ tagName }) => tagName === component) ?? {};
  return Object.fromEntries(
    Object.keys(initialArgs)
      .filter((name) => initialArgs[name] !== undefined)
      .map((name) => {
        const { description } = members.find((member) => member.name === name) ?? {};
        return [name, { ...argTypes[name], name, description }];
      }),
  );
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
  argTypesEnhancers: [describeControls],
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
    // Storybook's own source would render each story a second time, and leave out its properties.
    docs: {
      container: ThemedPage,
      source: { type: 'code' },
      extractArgTypes: null,
      extractComponentDescription: null,
    },
    options: {
      storySort: {
        order: [
          'Start',
          'Recipes',
          'Chats',
          ['Whole turns', 'For customers', 'Themes and languages'],
          'Elements',
          'Reference',
          'Examples',
        ],
      },
    },
  },
};

export default preview;
