import type { Message, Part, ToolPart } from '../../../core/src/index.js';
import { isObject, string, type Fields } from '../json.js';
import { modelFileOf } from './attachments.js';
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
} from './steps.js';

export interface AnthropicMessage {
  role: 'user' | 'assistant';
  content: Fields[];
}

const textBlocks = (text = ''): Fields[] => (text.trim() ? [{ type: 'text', text }] : []);

const isThinking = ({ type }: Fields): boolean => String(type).endsWith('thinking');

function userBlocks(part: Part): Fields[] {
  if (part.type !== 'file') return textBlocks(proseOf(part));
  const file = modelFileOf(part);
  if (file.kind === 'text') return textBlocks(file.text);
  const source = file.base64
    ? { type: 'base64', media_type: file.mediaType, data: file.base64 }
    : { type: 'url', url: file.url };
  if (file.kind === 'image') return [{ type: 'image', source }];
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

function assistantBlocks(part: Part): Fields[] {
  if (part.type === 'tool' && part.providerExecuted) return providerBlocks(part);
  if (part.type !== 'thinking') return textBlocks(proseOf(part));
  const { signature, redacted } = part.native?.anthropic ?? {};
  if (string(redacted)) return [{ type: 'redacted_thinking', data: redacted }];
  return string(signature) ? [{ type: 'thinking', thinking: part.text, signature }] : [];
}

function stepMessages(step: readonly Part[], idOf: (call: ToolPart) => string): AnthropicMessage[] {
  const content: Fields[] = [];
  const results: Fields[] = [];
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
  if (last?.role === 'assistant' && typeof block?.text === 'string') {
    last.content.splice(-1, 1, { ...block, text: block.text.trimEnd() });
  }
  return merged;
}
