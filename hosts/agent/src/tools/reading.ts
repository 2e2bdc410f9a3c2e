import * as v from 'valibot';
import type { Workspace } from '#patch';
import { clip, defineTool, longestResult, textField, type Tool } from './tool.js';

const mostListed = 500;
const mostMatches = 200;
const longestMatch = 300;

const maybeFolder = v.optional(
  textField('A folder, relative to the workspace. By default, all of it.'),
);
const maybeLines = (description: string): v.GenericSchema<number | undefined> =>
  v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.description(description)));

export async function readExisting(workspace: Workspace, path: string): Promise<string> {
  const text = await workspace.read(path);
  if (text === null) throw new Error(`There is no file ${path}.`);
  return text;
}

/** Models see every file with plain line ends and no byte order mark. */
export const plainText = (text: string): string =>
  text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

function excerpt(text: string, firstLine: number, count: number): string {
  const lines = plainText(text).split(/(?<=\n)/);
  if (firstLine > lines.length) throw new Error(`The file has only ${lines.length} lines.`);
  let shown = '';
  let next = firstLine - 1;
  for (const line of lines.slice(next, next + count)) {
    if (shown && shown.length + line.length > longestResult) break;
    shown += clip(line);
    next++;
  }
  if (next >= lines.length) return shown;
  return `${shown}[Lines ${firstLine} to ${next} of ${lines.length}. Read on from line ${next + 1}.]`;
}

async function search(
  workspace: Workspace,
  text: string,
  folder: string | undefined,
  signal: AbortSignal,
): Promise<string> {
  const wanted = text.toLowerCase();
  const matches: string[] = [];
  for (const path of await workspace.list(folder)) {
    signal.throwIfAborted();
    // Binary and oversized files refuse to be read, and have no lines to match.
    const content = await workspace.read(path).catch(() => null);
    if (!content?.toLowerCase().includes(wanted)) continue;
    for (const [index, line] of plainText(content).split('\n').entries()) {
      if (!line.toLowerCase().includes(wanted)) continue;
      if (matches.length === mostMatches)
        return `${matches.join('\n')}\n[There are more. Narrow the search.]`;
      matches.push(`${path}:${index + 1}: ${line.trim().slice(0, longestMatch)}`);
    }
  }
  return matches.join('\n') || 'No matches.';
}

/** `list`, `read` and `search`. */
export function readingTools(workspace: Workspace): Tool[] {
  return [
    defineTool(v.object({ path: maybeFolder }), {
      name: 'list',
      kind: 'read',
      description: 'Lists the files in the workspace, or below one of its folders.',
      command: { usage: '/list [FOLDER]', toInput: (path) => (path ? { path } : {}) },
      async run({ path }) {
        const paths = await workspace.list(path);
        const more =
          paths.length > mostListed ? `\n[${paths.length - mostListed} more. List a folder.]` : '';
        return (paths.slice(0, mostListed).join('\n') || 'There are no files.') + more;
      },
    }),
    defineTool(
      v.object({
        path: textField('The file, relative to the workspace.'),
        line: maybeLines('The first line to read, counted from 1.'),
        count: maybeLines('How many lines to read.'),
      }),
      {
        name: 'read',
        kind: 'read',
        description: 'Reads a text file of the workspace.',
        command: { usage: '/read PATH', toInput: (path) => ({ path }) },
        run: async ({ path, line = 1, count = Infinity }) =>
          excerpt(await readExisting(workspace, path), line, count),
      },
    ),
    // Not a regular expression: one that a model got wrong could freeze every session's stream.
    defineTool(
      v.object({
        query: v.pipe(
          textField('Plain text to find within one line, in any letter case.'),
          v.nonEmpty(),
        ),
        path: maybeFolder,
      }),
      {
        name: 'search',
        kind: 'search',
        description: 'Finds the lines of the workspace that contain a text.',
        command: { usage: '/search TEXT', toInput: (query) => ({ query }) },
        run: ({ query, path }, { signal }) => search(workspace, query, path, signal),
      },
    ),
  ];
}
