import type { Message, Part, ToolPart } from '#core';
import { compact, objects, string, type Fields } from '../../json.js';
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

type UserPart =
  | { type: 'text'; text: string }
  | { type: 'image_url'; image_url: { url: string } }
  | { type: 'file'; file: { filename: string; file_data: string } };

interface ToolCall {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
}

/** Exact enough for the `openai` package to take it without a cast. */
export type ChatMessage =
  | { role: 'system'; content: string }
  | { role: 'user'; content: string | UserPart[] }
  | { role: 'assistant'; content: string | null; tool_calls?: ToolCall[] }
  | { role: 'tool'; content: string; tool_call_id: string };

function userParts(part: Part): UserPart[] {
  if (part.type === 'text') return part.text.trim() ? [{ type: 'text', text: part.text }] : [];
  if (part.type !== 'file') return [];
  const file = modelFileOf(part);
  if (file.kind === 'text') return [{ type: 'text', text: file.text }];
  if (file.kind === 'image') return [{ type: 'image_url', image_url: { url: file.url } }];
  if (!file.base64) return [{ type: 'text', text: `[The attached PDF is at ${file.url}.]` }];
  return [{ type: 'file', file: { filename: part.name ?? 'document.pdf', file_data: file.url } }];
}

function userMessages(message: Message): ChatMessage[] {
  const parts = message.parts.flatMap(userParts);
  if (parts.length === 0) return [];
  // Many compatible servers take only a string, so a list is used only where it is needed.
  const isText = parts.every((part) => part.type === 'text');
  return [{ role: 'user', content: isText ? parts.map(({ text }) => text).join('\n\n') : parts }];
}

/**
 * Reasoning goes back in the field that it came in. Most servers need its text only to carry on after
 * their own tool calls, and some refuse it anywhere else.
 */
function reasoningOf(
  step: readonly Part[],
  hasCalls: boolean,
  demanded: string | undefined,
): Fields {
  const thoughts = step.flatMap((part) => (part.type === 'thinking' ? part : []));
  const text = thoughts.map((thought) => thought.text).join('');
  // An empty string may count as a missing field.
  if (demanded) return { [demanded]: text || ' ' };
  const natives = thoughts.map(({ native }) => native?.['openai-chat'] ?? {});
  const details = natives.flatMap((native) => objects(native.details));
  if (details.length > 0) return { reasoning_details: details };
  const field = natives.map((native) => string(native.field)).find(Boolean);
  return field && hasCalls ? { [field]: text } : {};
}

function stepMessages(
  step: readonly Part[],
  idOf: (call: ToolPart) => string,
  reasoningField: string | undefined,
): ChatMessage[] {
  const text = step.map(proseOf).join('');
  const calls = step.filter(isOwnCall).map((call) => ({ call, id: idOf(call) }));
  if (!text.trim() && calls.length === 0) return [];
  const toolCalls = calls.map(({ call, id }) =>
    compact({
      id,
      type: 'function' as const,
      function: { name: call.name, arguments: JSON.stringify(inputOf(call)) },
      extra_content: call.native?.['openai-chat']?.extra_content,
    }),
  );
  const written = writtenResultsOf(step);
  return [
    {
      role: 'assistant',
      content: text.trim() ? text : null,
      ...reasoningOf(step, calls.length > 0, reasoningField),
      ...(calls.length > 0 && { tool_calls: toolCalls }),
    },
    ...calls.map(({ call, id }): ChatMessage => ({
      role: 'tool',
      tool_call_id: id,
      content: resultOf(call),
    })),
    ...(written ? [{ role: 'user', content: written } as const] : []),
  ];
}

/**
 * The `messages` of a Chat Completions request. The API accepts them however the replies ended.
 * `reasoningField` is for a server that demands that field on every assistant message.
 */
export function toChatMessages(
  messages: readonly Message[],
  { reasoningField }: { readonly reasoningField?: string } = {},
): ChatMessage[] {
  const idOf = createCallIds();
  const written = messages.flatMap((message, index): ChatMessage[] => {
    if (message.role === 'user') return userMessages(message);
    if (message.role === 'assistant') {
      return stepsOf(message).flatMap((step) => stepMessages(step, idOf, reasoningField));
    }
    const text = textOf(message);
    if (!text.trim()) return [];
    // Many chat templates refuse a system message anywhere but first.
    return [
      index === 0 ? { role: 'system', content: text } : { role: 'user', content: systemNote(text) },
    ];
  });
  // Mistral refuses a user's message straight after a tool's result, which is where Stop leaves one.
  const bridge = { role: 'assistant', content: '(Interrupted.)' } as const;
  return written.flatMap((message, index): ChatMessage | ChatMessage[] =>
    message.role === 'user' && written[index - 1]?.role === 'tool'
      ? [{ ...bridge, ...reasoningOf([], false, reasoningField) }, message]
      : message,
  );
}
