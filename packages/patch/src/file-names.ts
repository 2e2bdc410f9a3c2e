import type { FilePatch } from './model.js';

const escapes: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };
/** The bound keeps an absurd name from overflowing the stack. */
const quotedName = /^"((?:[^"\\]|\\.){0,20000})"/;
const timestamp = / \d{4}-\d\d-\d\d[ T]\d\d:\d\d.*$/;
const noFile = /^(([ab]\/)?\/?dev\/null|nul|NUL)$/;
/** Folder pairs that stand for the two sides: git's own, its mnemonic ones, and customary ones. */
const sidePrefixes =
  /^(a b|b a|[cio] [iw]|[iw] [cio]|1 2|old new|before after|orig(inal)? (new|modified|updated))$/;

/** Reads a name as it follows `---`, `+++` or `rename from`, with `/` between folders. */
export function readName(field: string): string {
  const text = field.trimStart();
  const quoted = quotedName.exec(text)?.[1];
  const name =
    quoted === undefined
      ? (text.split('\t', 1)[0] ?? '').replace(timestamp, '').trimEnd()
      : unquote(quoted);
  return name.replaceAll('\\', '/');
}

/** Git writes the bytes of a non-ASCII name in octal, so each run of escapes is UTF-8. */
function unquote(text: string): string {
  return text.replace(/(?:\\[0-7]{3})+|\\(.)/g, (run, letter?: string) => {
    if (letter) return letter in escapes ? String.fromCharCode(escapes[letter] ?? 0) : letter;
    const bytes = run.slice(1).split('\\');
    return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => parseInt(byte, 8)));
  });
}

/** Splits what follows `diff --git`, where a space may be the separator or part of a name. */
export function readGitNames(text: string): [string, string] {
  const middle = (text.length - 1) / 2;
  const sameName = text[middle] === ' ' && text.slice(2, middle) === text.slice(middle + 3);
  const gap =
    quotedName.exec(text)?.[0].length ??
    (sameName
      ? middle
      : [' "', ' b/', ' b\\', ' i/', ' w/', ' ']
          .map((mark) => text.indexOf(mark))
          .find((i) => i > 0));
  return [readName(text.slice(0, gap)), readName(text.slice(gap ?? 0))];
}

/** The folders that stand for the old and the new side, as `a` and `b` do. */
export type Prefixes = readonly [string, string];

/** The prefixes that two names show. In a `diff --git` line, they may be any that git was given. */
export function prefixesOf(oldName: string, newName: string, isGit = false): Prefixes | undefined {
  const [oldFolder, oldRest] = splitFirstFolder(oldName);
  const [newFolder, newRest] = splitFirstFolder(newName);
  if (!oldFolder || !newFolder || oldFolder === newFolder) return undefined;
  const folders = `${oldFolder} ${newFolder}`;
  const arePrefixes =
    oldRest === newRest
      ? isGit || sidePrefixes.test(folders)
      : folders === 'a b' || (isGit && /^[cio] [iw]$/.test(folders));
  return arePrefixes ? [oldFolder, newFolder] : undefined;
}

/**
 * Works out from the names of the two sides which file is meant, and what happens to it. A name
 * beside `/dev/null` cannot show its own prefix, so `known` gives those that the patch has used.
 */
export function describeSides(
  oldName: string,
  newName: string,
  known: Prefixes = ['a', 'b'],
): Pick<FilePatch, 'action' | 'path' | 'from'> {
  if (noFile.test(oldName)) {
    const path = noFile.test(newName) ? '' : withoutPrefix(newName, known[1], 'b');
    return { action: 'create', path };
  }
  if (noFile.test(newName))
    return { action: 'delete', path: withoutPrefix(oldName, known[0], 'a') };

  const [from, path] = withoutPrefixes(oldName, newName, known);
  if (!path || path === `${from}.new`) return { action: 'edit', path: from };
  const same = !from || from === path || from.replace(/(\.orig|\.old|\.bak|~)$/, '') === path;
  return same ? { action: 'edit', path } : { action: 'rename', path, from };
}

function withoutPrefix(name: string, ...prefixes: string[]): string {
  const [folder, rest] = splitFirstFolder(name);
  return prefixes.includes(folder) ? rest : name;
}

function withoutPrefixes(oldName: string, newName: string, known: Prefixes): [string, string] {
  const [oldFolder, oldRest] = splitFirstFolder(oldName);
  const [newFolder, newRest] = splitFirstFolder(newName);
  if ((oldFolder === known[0] && newFolder === known[1]) || prefixesOf(oldName, newName)) {
    return [oldRest, newRest];
  }
  if (oldName === `a/${newName}`) return [newName, newName];
  if (newName === `b/${oldName}`) return [oldName, oldName];
  return [oldName, newName];
}

function splitFirstFolder(name: string): [string, string] {
  const slash = name.indexOf('/');
  return [name.slice(0, Math.max(slash, 0)), name.slice(slash + 1)];
}
