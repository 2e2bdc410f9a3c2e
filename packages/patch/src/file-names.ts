import type { FilePatch } from './model.js';

const escapes: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };
/** The bound keeps an absurd name from overflowing the stack. */
const quotedName = /^"((?:[^"\\]|\\.){0,20000})"/;
const timestamp = / \d{4}-\d\d-\d\d[ T]\d\d:\d\d.*$/;
const noFile = /^([ab]\/)?\/?dev\/null$/;
/** Folder pairs that stand for the two sides: git's own, its mnemonic ones, and customary ones. */
const sidePrefixes = /^(a b|[cio] [iw]|old new|before after|orig(inal)? (new|modified|updated))$/;

/** Reads a name as it follows `---`, `+++` or `rename from`. */
export function readName(field: string): string {
  const text = field.trimStart();
  const quoted = quotedName.exec(text)?.[1];
  if (quoted !== undefined) return unquote(quoted);
  return (text.split('\t', 1)[0] ?? '').replace(timestamp, '').trimEnd();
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
    (sameName ? middle : [' "', ' b/', ' '].map((mark) => text.indexOf(mark)).find((i) => i > 0));
  return [readName(text.slice(0, gap)), readName(text.slice(gap ?? 0))];
}

/** Works out from the names of the two sides which file is meant, and what happens to it. */
export function describeSides(
  oldName: string,
  newName: string,
): Pick<FilePatch, 'action' | 'path' | 'from'> {
  if (noFile.test(oldName)) {
    return { action: 'create', path: noFile.test(newName) ? '' : newName.replace(/^b\//, '') };
  }
  if (noFile.test(newName)) return { action: 'delete', path: oldName.replace(/^a\//, '') };

  const [from, path] = withoutPrefixes(oldName, newName);
  if (!path || path === `${from}.new`) return { action: 'edit', path: from };
  const same = !from || from === path || from.replace(/(\.orig|\.old|\.bak|~)$/, '') === path;
  return same ? { action: 'edit', path } : { action: 'rename', path, from };
}

function withoutPrefixes(oldName: string, newName: string): [string, string] {
  const [oldFolder, oldRest] = splitFirstFolder(oldName);
  const [newFolder, newRest] = splitFirstFolder(newName);
  const folders = `${oldFolder} ${newFolder}`;
  if (folders === 'a b' || (oldRest === newRest && sidePrefixes.test(folders))) {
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
