// Writes a conversation as the input of a Responses request that relies on nothing stored at OpenAI.
import type { Message, Part, ToolPart } from '#core';
import { compact, string, type Fields } from '../../json.js';
import { modelFileOf } from '../../history/attachments.js';
import {
  createCallIds,
  inputOf,
  isOwnCall,
  proseOf,
  resultOf,
  stepsOf,
  textOf,
  writtenResultsOf,
} from '../../history/steps.js';

type UserPart =
  | { type: 'input_text'; text: string }
  | { type: 'input_image'; image_url: string; detail: 'auto' }
  | { type: 'input_file'; filename?: string; file_data?: string; file_url?: string };

type Phase = 'commentary' | 'final_answer';
type Summary = { type: 'summary_text'; text: string };

/** Exact enough for the `openai` package to take it without a cast. */
export type ResponsesItem =
  | { type: 'message'; role: 'user' | 'system'; content: UserPart[] }
  | { type: 'message'; role: 'assistant'; content: string; phase?: Phase }
  | {
      type: 'message';
      role: 'assistant';
      id: string;
      status: 'completed';
      content: { type: 'output_text'; text: string; annotations: never[] }[];
      phase?: Phase;
    }
  | { type: 'reasoning'; id: string; summary: Summary[]; encrypted_content: string }
  | { type: 'function_call'; id?: string; call_id: string; name: string; arguments: string }
  | { type: 'function_call_output'; call_id: string; output: string };

const nativeOf = (part: Part): Fields => part.native?.['openai-responses'] ?? {};

const textParts = (text = ''): UserPart[] => (text.trim() ? [{ type: 'input_text', text }] : []);

const messageOf = (role: 'user' | 'system', content: UserPart[]): ResponsesItem[] =>
  content.length > 0 ? [{ type: 'message', role, content }] : [];

function userParts(part: Part): UserPart[] {
  if (part.type !== 'file') return textParts(proseOf(part));
  const file = modelFileOf(part);
  if (file.kind === 'text') return textParts(file.text);
  if (file.kind === 'image') return [{ type: 'input_image', image_url: file.url, detail: 'auto' }];
  if (!file.base64) return [{ type: 'input_file', file_url: file.url }];
  return [{ type: 'input_file', filename: part.name ?? 'document.pdf', file_data: file.url }];
}

function spokenItem(text: string, id: string | undefined, phase?: Phase): ResponsesItem {
  const message = { type: 'message', role: 'assistant', ...(phase && { phase }) } as const;
  if (!id) return { ...message, content: text };
  const content = [{ type: 'output_text' as const, text, annotations: [] }];
  return { ...message, id, status: 'completed', content };
}

/**
 * The API refuses reasoning without the item that followed it, and an item's id without the
 * reasoning that led to it. So reasoning waits for that item, and ids go back only behind reasoning.
 */
function stepItems(step: readonly Part[], idOf: (call: ToolPart) => string): ResponsesItem[] {
  const items: ResponsesItem[] = [];
  const results: ResponsesItem[] = [];
  const waiting: ResponsesItem[] = [];
  const summary: Summary[] = [];
  let hasReasoning = false;
  for (const part of step) {
    const native = nativeOf(part);
    const ownId = string(native.id);
    if (part.type === 'thinking') {
      // Each summary is a part of its own, and the last one carries the item.
      if (part.text) summary.push({ type: 'summary_text', text: part.text });
      if (!ownId) continue;
      const encrypted_content = string(native.encrypted_content);
      const item = { type: 'reasoning', id: ownId, summary: summary.splice(0) } as const;
      if (encrypted_content) waiting.push({ ...item, encrypted_content });
      continue;
    }
    if (!isOwnCall(part) && !proseOf(part).trim()) continue;
    const reasoning = waiting.splice(0);
    if (reasoning.length > 0 && (ownId || isOwnCall(part))) {
      items.push(...reasoning);
      hasReasoning = true;
    }
    const id = hasReasoning ? ownId : undefined;
    if (isOwnCall(part)) {
      const call = { id, call_id: idOf(part), name: part.name };
      items.push(
        compact({ type: 'function_call', ...call, arguments: JSON.stringify(inputOf(part)) }),
      );
      results.push({ type: 'function_call_output', call_id: call.call_id, output: resultOf(part) });
    } else {
      items.push(spokenItem(proseOf(part), id, string(native.phase) as Phase | undefined));
    }
  }
  return [...items, ...results, ...messageOf('user', textParts(writtenResultsOf(step)))];
}

/** The `input` of a Responses request. The API accepts it however the replies ended. */
export function toResponsesInput(messages: readonly Message[]): ResponsesItem[] {
  const idOf = createCallIds();
  return messages.flatMap((message) => {
    if (message.role === 'user') return messageOf('user', message.parts.flatMap(userParts));
    if (message.role === 'system') return messageOf('system', textParts(textOf(message)));
    return stepsOf(message).flatMap((step) => stepItems(step, idOf));
  });
}
