// A session as a file: Markdown for people, and JSON for programs.
import type { Conversation, Message, Part, Patch, SessionDirectory } from '#core';
import { saveFile } from '#elements';
import { parsePatch } from '#patch';
import { fenced, inertMarkdown, joinBlocks, literal, quoted } from './inert-markdown.js';

export const exportFormats = ['markdown', 'json'] as const;

function partAsMarkdown(part: Part): string {
  switch (part.type) {
    case 'text':
      return inertMarkdown(part.text);
    case 'thinking':
      return part.text.trim() && quoted(`*Thinking*\n\n${inertMarkdown(part.text)}`);
    case 'tool': {
      const result = part.output ?? part.liveOutput;
      return joinBlocks([
        `**${literal(part.name)}** (${part.state})`,
        fenced(part.input ?? part.inputText ?? {}, 'json'),
        part.parts ? quoted(joinBlocks(part.parts.map(partAsMarkdown))) : '',
        result === undefined ? '' : fenced(result),
        part.error === undefined ? '' : fenced(part.error),
      ]);
    }
    case 'plan':
      return joinBlocks([
        inertMarkdown(part.text ?? ''),
        part.entries
          .map(({ text, status }) => `- [${status === 'done' ? 'x' : ' '}] ${literal(text)}`)
          .join('\n'),
      ]);
    case 'notice':
      return `*${literal(part.text)}*`;
    case 'file':
      return `*Attached: ${literal(part.name ?? part.mediaType)}*`;
    case 'source':
      return `Source: ${literal([part.title, part.url].filter(Boolean).join(', '))}`;
    case 'step':
    case 'custom':
      return '';
    default:
      // A kind of part that only a newer host knows.
      return fenced(part, 'json');
  }
}

const authors = { user: 'You', assistant: 'Assistant', system: 'System' };

/** What became of a patch, with what was left out of it and said about it. */
function patchAsMarkdown(patch: Patch): string {
  const { number, agent, status, reason, comments = [] } = patch;
  const files = parsePatch(patch.text);
  const nameOf = ({ file, hunk }: { file: number; hunk?: number }): string =>
    literal(`${hunk === undefined ? '' : `hunk ${hunk + 1} of `}${files[file]?.path}`);
  const paths = literal([...new Set(files.map(({ path }) => path))].join(', '));
  const leftOut = (patch.excluded ?? patch.leftOut ?? []).map(nameOf).join(', ');
  const notes = [
    ...(reason ? [literal(reason)] : []),
    ...(leftOut ? [`Left out: ${leftOut}`] : []),
    ...comments.map((comment) => `Comment on ${nameOf(comment)}: ${literal(comment.text)}`),
  ];
  return joinBlocks([
    `**Patch #${number}** (${paths})${agent ? `, by ${literal(agent)}` : ''}: ${literal(status.replace('-', ' '))}`,
    notes.map((note) => `- ${note}`).join('\n'),
  ]);
}

function messageAsMarkdown(
  { id, role, parts, outcome, error }: Message,
  patches: readonly Patch[],
): string {
  // A prompt is plain text, and is quoted so that it cannot pass for a heading of the export.
  const body = (part: Part): string => {
    if (role !== 'user' || part.type !== 'text') return partAsMarkdown(part);
    return /^[\p{L}\p{N}][^\n\r\\`*_[\]<>|~&$]*$/u.test(part.text)
      ? quoted(literal(part.text))
      : fenced(part.text, 'text');
  };
  return joinBlocks([
    `## ${authors[role] ?? literal(role)}`,
    ...parts.map(body),
    ...patches.filter(({ messageId }) => messageId === id).map(patchAsMarkdown),
    outcome === 'interrupted' ? '*\\[interrupted\\]*' : '',
    error ? `*Failed: ${literal(error.message)}*` : '',
  ]);
}

/** The branch that is shown, for reading. */
export function asMarkdown({ info, messages, live, patches }: Conversation): string {
  const all = live ? [...messages, live] : messages;
  // A patch of another branch may have changed files all the same.
  const shown = new Set<string | undefined>(all.map(({ id }) => id));
  const others = patches.filter(({ messageId }) => !shown.has(messageId)).map(patchAsMarkdown);
  return `${joinBlocks([
    `# ${literal(info.title ?? 'Session')}`,
    ...all.map((message) => messageAsMarkdown(message, patches)),
    ...(others.length > 0 ? ['## Patches of other branches', ...others] : []),
  ])}\n`;
}

/** Everything, other branches too. `messages` can be given to `createSession` as it is. */
export function asJson(
  id: string,
  { info, messages, live, shelved, patches, queue }: Conversation,
): string {
  const all = [...shelved, ...messages, ...(live ? [live] : [])];
  return `${JSON.stringify({ format: 'liveturn-session', version: 1, id, info, messages: all, patches, queue }, null, 2)}\n`;
}

export async function download(
  directory: SessionDirectory,
  id: string,
  format: (typeof exportFormats)[number],
): Promise<void> {
  const conversation = await directory.read(id);
  const [text, extension] =
    format === 'json' ? [asJson(id, conversation), 'json'] : [asMarkdown(conversation), 'md'];
  const name =
    conversation.info.title
      ?.match(/[\p{L}\p{N}]+/gu)
      ?.slice(0, 8)
      .join('-') ?? 'session';
  saveFile(`${name}.${extension}`, text);
}
