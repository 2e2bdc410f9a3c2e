import type { Phrase, StringKey, Strings } from './english.js';

type Table = Partial<Strings>;

const translations = new Map<string, () => Promise<{ default: Table }>>([
  ['ar', () => import('./locales/ar.js')],
  ['ja', () => import('./locales/ja.js')],
]);
const tables = new Map<string, Table>();
const listeners = new Set<() => void>();
let observer: MutationObserver | undefined;

const tellListeners = (): void => listeners.forEach((listener) => listener());

export function addTable(language: string, table: Table): void {
  tables.set(language, { ...tables.get(language), ...table });
  tellListeners();
}

/** Calls the listener when a table or a `lang` attribute changes, until the result is called. */
export function onLanguageChange(listener: () => void): () => void {
  observer ??= new MutationObserver(tellListeners);
  if (listeners.size === 0)
    observer.observe(document, { subtree: true, attributeFilter: ['lang'] });
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) observer?.disconnect();
  };
}

/** The nearest `lang`, through shadow roots, as a tag that `Intl` accepts. */
export function languageOf(element: Element): string {
  const lang = element.closest('[lang]')?.getAttribute('lang');
  const { host } = element.getRootNode() as Partial<ShadowRoot>;
  // A link, too, has a `host`.
  if (lang == null && host instanceof Element) return languageOf(host);
  try {
    return Intl.getCanonicalLocales(lang?.replaceAll('_', '-') ?? 'en')[0] ?? 'en';
  } catch {
    return 'en';
  }
}

function load(language: string): void {
  const importTable = translations.get(language);
  translations.delete(language);
  // What the application has registered meanwhile wins.
  importTable?.().then(
    ({ default: table }) => addTable(language, { ...table, ...tables.get(language) }),
    console.error,
  );
}

/** Looks in the table for `pt-BR`, and then in that for `pt`. */
export function phraseFor(locale: string, key: StringKey): Phrase | undefined {
  for (let tag = locale.toLowerCase(); tag; tag = tag.replace(/-?[^-]*$/, '')) {
    load(tag);
    const phrase = tables.get(tag)?.[key];
    if (phrase !== undefined) return phrase;
  }
  return undefined;
}
