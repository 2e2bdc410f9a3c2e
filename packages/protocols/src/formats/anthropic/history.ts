import type { Message, Part, ToolPart } from '#core';
import { isObject, string, type Fields } from '../../json.js';
import { modelFileOf } from '../../history/attachments.js';
import {
  createCallIds,
  inputOf,
  isOwnCall,
  proseOf,
  resultOf,
  stepsOf,
  systemNote,
  textOf,
  writtenResultsOf,
} from '../../history/steps.js';

type ImageType = `image/${'png' | 'jpeg' | 'gif' | 'webp'}`;
type Source<Type> =
  { type: 'base64'; media_type: Type; data: string } | { type: 'url'; url: string };

/** The blocks that we write. Those of a tool that Anthropic ran pass through as they came. */
type Block =
  | { type: 'text'; text: string }
  | { type: 'image'; source: Source<ImageType> }
  | { type: 'document'; source: Source<'application/pdf'>; title?: string }
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'redacted_thinking'; data: string }
  | { type: 'tool_use'; id: string; name: string; input: unknown }
  | { type: 'tool_result'; tool_use_id: string; content: string; is_error?: boolean };

/** Exact enough for Anthropic's SDK to take it without a cast. */
export interface AnthropicMessage {
  role: 'user' | 'assistant';
  content: Block[];
}

const textBlocks = (text = ''): Block[] => (text.trim() ? [{ type: 'text', text }] : []);

const isThinking = ({ type }: Block): boolean => type.endsWith('thinking');

function userBlocks(part: Part): Block[] {
  if (part.type !== 'file') return textBlocks(proseOf(part));
  const file = modelFileOf(part);
  if (file.kind === 'text') return textBlocks(file.text);
  const { base64: data, url } = file;
  const sourceOf = <Type>(type: Type): Source<Type> =>
    data ? { type: 'base64', media_type: type, data } : { type: 'url', url };
  if (file.kind === 'image')
    return [{ type: 'image', source: sourceOf(file.mediaType as ImageType) }];
  const source = sourceOf('application/pdf' as const);
  return [{ type: 'document', source, ...(part.name && { title: part.name }) }];
}

/** A call that Anthropic ran goes back with its result, or alone while the turn is only paused. */
function providerBlocks(tool: ToolPart): Fields[] {
  const { call, result } = tool.native?.anthropic ?? {};
  if (!isObject(call)) return [];
  const use = { ...call, id: tool.callId, name: tool.name, input: inputOf(tool) };
  if (!isObject(result)) return tool.state === 'running' ? [use] : [];
  return [use, { content: tool.output, ...result, tool_use_id: tool.callId }];
}

function assistantBlocks(part: Part): Block[] {
  if (part.type === 'tool' && part.providerExecuted) return providerBlocks(part) as Block[];
  if (part.type !== 'thinking') return textBlocks(proseOf(part));
  const native = part.native?.anthropic;
  const [signature, redacted] = [string(native?.signature), string(native?.redacted)];
  if (redacted) return [{ type: 'redacted_thinking', data: redacted }];
  return signature ? [{ type: 'thinking', thinking: part.text, signature }] : [];
}

function stepMessages(step: readonly Part[], idOf: (call: ToolPart) => string): AnthropicMessage[] {
  const content: Block[] = [];
  const results: Block[] = [];
  for (const part of step) {
    if (!isOwnCall(part)) {
      content.push(...assistantBlocks(part));
      continue;
    }
    const id = idOf(part);
    const failure = part.state !== 'done' && { is_error: true };
    content.push({ type: 'tool_use', id, name: part.name, input: inputOf(part) });
    results.push({ type: 'tool_result', tool_use_id: id, content: resultOf(part), ...failure });
  }
  // The API refuses a message that ends in thinking, as one that was stopped may.
  content.length = content.findLastIndex((block) => !isThinking(block)) + 1;
  return [
    { role: 'assistant', content },
    { role: 'user', content: [...results, ...textBlocks(writtenResultsOf(step))] },
  ];
}

/** The `messages` of an Anthropic request. The API accepts them however the replies ended. */
export function toAnthropicMessages(messages: readonly Message[]): AnthropicMessage[] {
  const idOf = createCallIds();
  const turns = messages.flatMap((message): AnthropicMessage[] => {
    if (message.role === 'assistant') {
      return stepsOf(message).flatMap((step) => stepMessages(step, idOf));
    }
    if (message.role === 'user') {
      return [{ role: 'user', content: message.parts.flatMap(userBlocks) }];
    }
    const note = textOf(message);
    return [{ role: 'user', content: note.trim() ? textBlocks(systemNote(note)) : [] }];
  });

  const merged: AnthropicMessage[] = [];
  for (const turn of turns.filter(({ content }) => content.length > 0)) {
    const last = merged.at(-1);
    if (last?.role === turn.role) last.content.push(...turn.content);
    else merged.push(turn);
  }
  if (merged[0]?.role === 'assistant') {
    merged.unshift({ role: 'user', content: textBlocks(systemNote('The conversation begins.')) });
  }
  // A history that ends with the model's own text is continued, and may not end in white space.
  const last = merged.at(-1);
  const block = last?.content.at(-1);
  if (last?.role === 'assistant' && block?.type === 'text') {
    last.content.splice(-1, 1, { ...block, text: block.text.trimEnd() });
  }
  return merged;
}
