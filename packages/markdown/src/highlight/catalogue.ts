import type { Language } from './grammars.js';
import { builtInLanguages } from './languages.js';
import type { Grammar } from './spans.js';

const builtIn = Object.entries(builtInLanguages).map(
  ([name, [load, aliases, embeds]]): Language => ({
    name,
    load,
    aliases: aliases?.split(' ') ?? [],
    embeds: embeds?.split(' '),
  }),
);

const installations = new Map<Language, Promise<Grammar>>();
const ready = new Map<Language, Grammar>();

/** Looks for a name or alias, then for a file's name, then for its extension. */
function find(nameOrPath: string, registered: readonly Language[]): Language | undefined {
  const languages = [...registered, ...builtIn];
  const named = (wanted: string): Language | undefined =>
    languages.find(({ name, aliases }) => name === wanted || aliases.includes(wanted));
  // Some writers follow the language with more, as in "js{1,3}", "rust,ignore" and "ts:app.ts".
  const written = nameOrPath.toLowerCase();
  const file = written.split(/[/\\]/).at(-1) ?? '';
  const found =
    named(file) ??
    named(file.slice(file.lastIndexOf('.') + 1)) ??
    named(/^(.{2,}?)[{,:]/.exec(written)?.[1] ?? '');
  // A grammar that replaces a built-in one takes over its aliases.
  return found && languages.find(({ name }) => name === found.name);
}

function install(language: Language): Promise<Grammar> {
  let installation = installations.get(language);
  if (!installation) {
    installation = Promise.all([import('./engine.js'), language.load()]).then(
      ([{ createGrammar }, definition]) => createGrammar(language.name, definition.default),
    );
    installation.catch(() => installations.delete(language));
    installations.set(language, installation);
  }
  return installation;
}

export function loaded(nameOrPath: string, registered: readonly Language[]): Grammar | undefined {
  const language = find(nameOrPath, registered);
  return language && ready.get(language);
}

export async function load(
  nameOrPath: string,
  registered: readonly Language[],
): Promise<Grammar | undefined> {
  const language = find(nameOrPath, registered);
  if (!language) return undefined;
  const embedded = (language.embeds ?? []).flatMap((name) => find(name, registered) ?? []);
  const [grammar] = await Promise.all([install(language), ...embedded.map(install)]);
  ready.set(language, grammar);
  return grammar;
}
