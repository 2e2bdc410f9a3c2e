// What the docs pages are made of. scripts/lib/site-pages.mjs puts these together.
import {
  Canvas,
  Controls,
  Description,
  DocsContainer,
  DocsContext,
  Source,
  type DocsContainerProps,
} from '@storybook/addon-docs/blocks';
import type { StoryContext } from '@storybook/web-components-vite';
import {
  createElement as h,
  Fragment,
  useContext,
  useEffect,
  useState,
  useSyncExternalStore,
  type ComponentProps,
  type MouseEvent,
  type PropsWithChildren,
  type ReactNode,
} from 'react';
import {
  GLOBALS_UPDATED,
  NAVIGATE_URL,
  SET_GLOBALS,
  STORY_ARGS_UPDATED,
} from 'storybook/internal/core-events';
import { addons } from 'storybook/preview-api';
import { themes, type ThemeVars } from 'storybook/theming';
import { codeOf, type StoryCode } from '../stories/code/story-code.js';

/** The latest event of a type on Storybook's channel. */
function useLatest(type: string): { globals?: { theme?: string } } | undefined {
  const channel = addons.getChannel();
  return useSyncExternalStore(
    (onChange) => {
      channel.on(type, onChange);
      return () => channel.off(type, onChange);
    },
    () => channel.last(type)?.[0],
  );
}

/** The theme that the toolbar names, and Storybook's look for it. */
function useTheme(): { theme: string; look: ThemeVars } {
  const first = useLatest(SET_GLOBALS);
  const { theme = 'system' } = (useLatest(GLOBALS_UPDATED) ?? first)?.globals ?? {};
  return { theme, look: theme === 'light' || theme === 'dark' ? themes[theme] : themes.normal };
}

/** A page in the theme of the toolbar. Its words are English, whatever language its examples have. */
export function ThemedPage(props: PropsWithChildren<DocsContainerProps>): ReactNode {
  const { theme, look } = useTheme();
  useEffect(() => {
    Object.assign(document.documentElement, { lang: 'en', dir: 'ltr' }).dataset.theme = theme;
  }, [theme]);
  return h(DocsContainer, { ...props, theme: look });
}

/** Follows a link to another page without loading the site again. */
function navigate(event: MouseEvent): void {
  const address = (event.target as Element).closest('a')?.getAttribute('href');
  if (!address?.startsWith('./?path=') || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  addons.getChannel().emit(NAVIGATE_URL, address.slice('./'.length));
  document.getElementById(address.split('#')[1] ?? '')?.scrollIntoView();
}

/** `html` is made from the project's own markdown when the site is built. */
export function Prose({ html, scrolls }: { html: string; scrolls?: boolean }): ReactNode {
  return h('div', {
    className: scrolls ? 'prose scrolls' : 'prose',
    tabIndex: scrolls ? 0 : undefined,
    onClick: navigate,
    dangerouslySetInnerHTML: { __html: html },
  });
}

type Language = ComponentProps<typeof Source>['language'];

/** Storybook's highlighter knows few languages, and these by other names. */
const languages: Record<string, Language> = {
  js: 'jsx',
  ts: 'typescript',
  sh: 'bash',
  vue: 'html',
  svelte: 'html',
};

export function Code(props: { code: string; language: string; title?: string }): ReactNode {
  const { code, title } = props;
  const language = languages[props.language] ?? (props.language as Language);
  const dark = useTheme().look.base === 'dark';
  return h(
    'div',
    { className: 'code' },
    title && h('p', null, h('strong', null, title)),
    h(Source, { code, language, dark }),
  );
}

/** A live story, with buttons that show its code. */
export function Example({ of }: { of: unknown }): ReactNode {
  const docs = useContext(DocsContext);
  const [shown, show] = useState<keyof StoryCode>();
  useLatest(STORY_ARGS_UPDATED);

  function codeAs(kind: keyof StoryCode): ReactNode {
    const { story } = docs.resolveOf(of, ['story']);
    const { args, parameters, globals } = docs.getStoryContext(story) as StoryContext;
    const context = { args, parameters, globals, loaded: {} };
    const render = story.originalStoryFn as (args: unknown, context: unknown) => unknown;
    const code = codeOf(render(args, context), context)[kind];
    return h(Code, { code, language: kind === 'html' ? 'html' : 'jsx' });
  }

  const additionalActions = (
    [
      ['html', 'HTML'],
      ['react', 'React'],
    ] as const
  ).map(([kind, name]) => ({
    title: `${shown === kind ? 'Hide' : 'Show'} ${name}`,
    onClick: () => show(shown === kind ? undefined : kind),
  }));
  return h(
    'div',
    { className: 'example' },
    h(Canvas, { of, sourceState: 'none', additionalActions }),
    shown && codeAs(shown),
  );
}

export function PrimaryStory(): ReactNode {
  const [story] = useContext(DocsContext).componentStories();
  if (!story) return null;
  const of = story.moduleExport;
  const hasControls = !story.parameters.controls?.disable && Object.keys(story.argTypes).length > 0;
  return h(
    Fragment,
    null,
    h(Description, { of }),
    h(Example, { of }),
    hasControls && h('div', { className: 'scrolls' }, h(Controls, { of })),
  );
}

export function OtherStories(): ReactNode {
  const [, ...stories] = useContext(DocsContext).componentStories();
  return stories.map(({ id, name, moduleExport: of }) =>
    h(Fragment, { key: id }, h('h2', { id }, name), h(Description, { of }), h(Example, { of })),
  );
}
