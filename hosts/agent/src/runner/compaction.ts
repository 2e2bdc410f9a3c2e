import type { AgentEvent, Message, Part } from '#core';
import type { ModelRequest } from '../models/model.js';
import { clip } from '../tools/tool.js';
import { holdsToolImages } from './tool-files.js';

// A checkpoint is a notice in the history whose detail is a summary of all before it. It therefore
// follows branches and restarts with no storage of its own, and the user can read it.

const isCheckpoint = (part: Part): boolean =>
  part.type === 'notice' && part.native?.liveturn?.checkpoint === true;

export const checkpoint = (summary: string): AgentEvent => ({
  type: 'notice',
  topic: 'compaction',
  text: 'Earlier messages were summarised to fit the context. They are all still here to read.',
  detail: summary,
  native: { liveturn: { checkpoint: true } },
});

const userMessage = (text: string): Message => ({
  id: 'summary',
  parentId: null,
  role: 'user',
  parts: [{ type: 'text', id: '0', text }],
});

/** What the model sees: the latest summary, the prompt that was being answered, and all since. */
export function contextOf(messages: readonly Message[]): readonly Message[] {
  const index = messages.findLastIndex(({ parts }) => parts.some(isCheckpoint));
  const holder = messages[index];
  if (!holder) return messages;
  const at = holder.parts.findLastIndex(isCheckpoint);
  const { detail } = holder.parts[at] as { detail?: string };
  const summary = userMessage(
    `<summary-of-the-work-so-far>\n${detail}\n</summary-of-the-work-so-far>`,
  );
  const prompt = messages
    .slice(0, index)
    .findLast((message) => message.role === 'user' && !holdsToolImages(message));
  return [
    { ...summary, parts: [...summary.parts, ...(prompt?.parts ?? [])] },
    { ...holder, parts: holder.parts.slice(at + 1) },
    ...messages.slice(index + 1),
  ];
}

const asText = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value) ?? '');

/** An estimate on the high side: a token is three ASCII characters, or one of any other script. */
function tokensIn(text: string): number {
  return text.length / 3 + (text.length - text.replace(/[^\p{ASCII}]+/gu, '').length) * (2 / 3);
}

const tokensPerImage = 2000;
// Parts are immutable, so each is measured once however long the session grows.
const measured = new WeakMap<Part, number>();

function tokensOfPart(part: Part): number {
  let tokens = measured.get(part);
  if (tokens !== undefined) return tokens;
  if (part.type === 'file') {
    tokens = /^image\/|\/pdf$/.test(part.mediaType) ? tokensPerImage : part.url.length / 4;
  } else {
    tokens = tokensIn(part.type === 'thinking' ? part.text : describe(part, Infinity));
  }
  measured.set(part, tokens);
  return tokens;
}

export function estimateTokens({ system, messages, tools }: ModelRequest): number {
  let tokens = tokensIn(system + JSON.stringify(tools));
  for (const { parts } of messages) for (const part of parts) tokens += 4 + tokensOfPart(part);
  return tokens;
}

function describe(part: Part, longestOutput: number): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'file') return `[attached: ${part.name ?? part.mediaType}]`;
  if (part.type !== 'tool') return '';
  const [input, result] = [part.input, part.error ?? part.output ?? part.liveOutput].map((value) =>
    clip(asText(value), longestOutput),
  );
  return `[${part.name} ${input}: ${part.state}]\n${result}`;
}

export const summaryInstruction =
  'Summarise this conversation so that you can carry on from the summary alone. Keep the goals, ' +
  'decisions, names, paths and facts, what has been done, and what is left. Write nothing else.';

/** The history goes as one text, cut to fit, so this request is valid where the last was not. */
export function summaryRequest(messages: readonly Message[], contextTokens: number): ModelRequest {
  const transcript = messages
    .map(
      ({ role, parts }) =>
        `${role}:\n${parts
          .map((part) => describe(part, 2000))
          .filter(Boolean)
          .join('\n')}`,
    )
    .join('\n\n');
  const fits = Math.floor((transcript.length * 0.75 * contextTokens) / tokensIn(transcript));
  return { system: summaryInstruction, messages: [userMessage(clip(transcript, fits))], tools: [] };
}
