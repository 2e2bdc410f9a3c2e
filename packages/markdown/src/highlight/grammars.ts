import type { LanguageFn } from 'highlight.js';
import type { Grammar } from './spans.js';

export type GrammarLoader = () => Promise<{ default: LanguageFn }>;

export interface Language {
  name: string;
  load: GrammarLoader;
  aliases: readonly string[];
  /** The languages that its code may hold, as HTML holds CSS. */
  embeds?: readonly string[];
}

type Catalogue = typeof import('./catalogue.js');

/** The application's own languages, latest first. */
const registered: Language[] = [];
/** Even the list of languages is a lazy chunk: a message without code should not pay for it. */
let catalogue: Catalogue | undefined;

/** Adds a highlight.js grammar, or replaces one. It is loaded when code first asks for it. */
export function registerLanguage(
  name: string,
  load: GrammarLoader,
  { aliases = [] }: { aliases?: readonly string[] } = {},
): void {
  const lowerCase = (text: string): string => text.toLowerCase();
  registered.unshift({ name: lowerCase(name), load, aliases: aliases.map(lowerCase) });
}

/** The grammar for a language name, alias or file path, if it has been loaded. */
export function loadedGrammar(nameOrPath: string): Grammar | undefined {
  return catalogue?.loaded(nameOrPath, registered);
}

/**
 * Loads the grammar for a language name, alias or file path. It never rejects: code in an unknown
 * language stays plain, and so does code whose grammar fails to load, until the next call.
 */
export async function loadGrammar(nameOrPath: string): Promise<Grammar | undefined> {
  if (!nameOrPath) return undefined;
  try {
    catalogue ??= await import('./catalogue.js');
    return await catalogue.load(nameOrPath, registered);
  } catch (error) {
    console.warn(`liveturn: the grammar for ${nameOrPath} did not load.`, error);
    return undefined;
  }
}
