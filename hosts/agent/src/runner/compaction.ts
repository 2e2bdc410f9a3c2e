import type { AgentEvent, FilePart, Message, Part } from '#core';
import type { ModelRequest } from '../models/model.js';
import { clip } from '../tools/tool.js';
import { holdsToolImages } from './tool-files.js';

// A checkpoint is a notice in the history whose detail is a summary of all before it. It therefore
// follows branches and restarts with no storage of its own, and the user can read it.

const isCheckpoint = (part: Part): boolean =>
  part.type === 'notice' && part.native?.liveturn?.checkpoint === true;

const isPrompt = (message: Message): boolean =>
  message.role === 'user' && !holdsToolImages(message);

const filesOf = (messages: readonly Message[]): FilePart[] =>
  messages.flatMap(({ parts }) => parts.filter((part) => part.type === 'file'));

/** Names the user's files that a summary of `context` leaves out: all but the last prompt's. */
function droppedFiles(context: readonly Message[]): string {
  const files = filesOf(context.filter(isPrompt).slice(0, -1));
  const others = files.filter(({ mediaType }) => !/^image\//i.test(mediaType));
  const names = [
    ...new Set(others.map(({ name, mediaType }) => JSON.stringify(name ?? mediaType))),
  ];
  const images = files.length - others.length;
  if (images > 0) names.push(images === 1 ? 'an earlier image' : `${images} earlier images`);
  if (names.length === 0) return '';
  return ` The model no longer has ${new Intl.ListFormat('en').format(names)}. Attach again what it needs.`;
}

export const checkpoint = (summary: string, context: readonly Message[]): AgentEvent => ({
  type: 'notice',
  topic: 'compaction',
  text: `Earlier messages were summarised to fit the context. They are all still here to read.${droppedFiles(context)}`,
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
  const prompt = messages.slice(0, index).findLast(isPrompt);
  return [
    { ...summary, parts: [...summary.parts, ...(prompt?.parts ?? [])] },
    { ...holder, parts: holder.parts.slice(at + 1) },
    ...messages.slice(index + 1),
  ];
}

/** Where the step before the latest summary begins. Its images are sent after the summary. */
function lastSummarisedStep(parts: readonly Part[]): number {
  let index = parts.findLastIndex(isCheckpoint);
  while (index > 0 && parts[index]?.type !== 'step') index--;
  return Math.max(0, index);
}

/**
 * A reply without the steps that a summary has replaced, so that a request costs no more late in a
 * run than early. Their notices stay, since some of them say which files the provider refused.
 */
export function withoutSummarised(reply: Message): Message {
  const start = lastSummarisedStep(reply.parts);
  const isKept = (part: Part, index: number): boolean =>
    index >= start || (part.type === 'notice' && !isCheckpoint(part));
  return { ...reply, parts: reply.parts.filter(isKept) };
}

/** The parts of a history that can still reach the model, so that no others' files need be read. */
export function partsInContext(messages: readonly Message[]): Part[] {
  const holder = messages.findLast(({ parts }) => parts.some(isCheckpoint))?.parts ?? [];
  const lastStep = holder.slice(lastSummarisedStep(holder), holder.findLastIndex(isCheckpoint));
  return [...lastStep, ...contextOf(messages).flatMap(({ parts }) => parts)];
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

const fileBytes = (messages: readonly Message[]): number =>
  filesOf(messages).reduce((total, { url }) => total + url.length, 0);

/** Whether a request is over a limit in bytes, and a summary would make it much smaller. */
export function isOverBytes(
  request: ModelRequest,
  context: readonly Message[],
  limit: number,
): boolean {
  const withoutFiles = request.messages.map((message) => ({
    ...message,
    parts: message.parts.filter(({ type }) => type !== 'file'),
  }));
  const bytes = fileBytes(context) + 3 * estimateTokens({ ...request, messages: withoutFiles });
  // The prompt in hand goes whole in any case, and may be over the limit by itself.
  const kept = fileBytes(context.filter(isPrompt).slice(-1));
  return bytes > limit && bytes - kept > limit / 10;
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
