import { builtInLanguages, type GrammarLoader } from './languages.js';
import type { Grammar } from './spans.js';

interface Language {
  name: string;
  load: GrammarLoader;
  embeds: readonly string[];
  loading?: Promise<Grammar | undefined>;
  grammar?: Grammar;
}

const languages = new Map<string, Language>();

function add(language: Language, aliases: readonly string[]): void {
  for (const name of [language.name, ...aliases]) languages.set(name.toLowerCase(), language);
}

for (const [name, [load, aliases, embeds]] of Object.entries(builtInLanguages)) {
  add({ name, load, embeds: embeds?.split(' ') ?? [] }, aliases?.split(' ') ?? []);
}

/** Looks for a name or alias, then for a file's name, then for its extension. */
function find(nameOrPath: string): Language | undefined {
  const file = nameOrPath.toLowerCase().split(/[/\\]/).at(-1) ?? '';
  return languages.get(file) ?? languages.get(file.slice(file.lastIndexOf('.') + 1));
}

/** Adds a highlight.js grammar, or replaces one. It is loaded when code first asks for it. */
export function registerLanguage(
  name: string,
  load: GrammarLoader,
  { aliases = [] }: { aliases?: readonly string[] } = {},
): void {
  const language = { name: name.toLowerCase(), load, embeds: [] };
  for (const [alias, earlier] of languages) {
    if (earlier.name === language.name) languages.set(alias, language);
  }
  add(language, aliases);
}

/** The grammar for a language name, alias or file path, if it has been loaded. */
export function loadedGrammar(nameOrPath: string): Grammar | undefined {
  return find(nameOrPath)?.grammar;
}

/**
 * Loads the grammar for a language name, alias or file path. It never rejects: code in an unknown
 * language stays plain, and so does code whose grammar fails to load, until the next call.
 */
export async function loadGrammar(nameOrPath: string): Promise<Grammar | undefined> {
  const language = find(nameOrPath);
  return language && (language.loading ??= loadWithEmbedded(language));
}

async function loadWithEmbedded(language: Language): Promise<Grammar | undefined> {
  const install = async ({ name, load }: Language): Promise<Grammar> => {
    const [{ createGrammar }, definition] = await Promise.all([import('./engine.js'), load()]);
    return createGrammar(name, definition.default);
  };
  try {
    const embedded = language.embeds.flatMap((name) => languages.get(name) ?? []);
    const [grammar] = await Promise.all([language, ...embedded].map(install));
    return (language.grammar = grammar);
  } catch (error) {
    console.warn(`liveturn: the grammar for ${language.name} did not load.`, error);
    return (language.loading = undefined);
  }
}
