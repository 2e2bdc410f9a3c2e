// Adds a panel for the HTML of the story on show, and one for its React.
import { createElement as h, useSyncExternalStore, type ReactNode } from 'react';
import { AddonPanel, SyntaxHighlighter } from 'storybook/internal/components';
import { addons, types } from 'storybook/manager-api';
import { themes } from 'storybook/theming';
import type { StoryCode } from '../stories/code/story-code.js';

addons.setConfig({ theme: { ...themes.normal, brandTitle: 'liveturn' } });

addons.register('liveturn/code', (api) => {
  let latest: StoryCode | undefined;
  api.on('liveturn/code', (code: StoryCode) => (latest = code));
  const subscribe = (onChange: () => void): (() => void) => api.on('liveturn/code', onChange);

  function Code({ kind }: { kind: keyof StoryCode }): ReactNode {
    const code = useSyncExternalStore(subscribe, () => latest?.[kind] ?? '');
    const language = kind === 'html' ? 'html' : 'jsx';
    return h(SyntaxHighlighter, { language, copyable: true, padded: true, format: false }, code);
  }

  for (const [kind, title] of [
    ['html', 'HTML'],
    ['react', 'React'],
  ] as const) {
    addons.add(`liveturn/code/${kind}`, {
      type: types.PANEL,
      title,
      render: ({ active = false }) =>
        h(AddonPanel, { active, children: h('div', null, active && h(Code, { kind })) }),
    });
  }
});
