import type { FilePart, Message, Part, ToolPart } from '#core';
import { compact, string, stringify, type Fields } from '../../json.js';
import { resultOf, textOf } from '../../history/steps.js';

type AgUiMessage = Record<string, unknown> & {
  id: string;
  content?: unknown;
  toolCalls?: Fields[];
};

const nativeOf = ({ native }: Part): Fields => native?.['ag-ui'] ?? {};

function filePart({ url, mediaType: mimeType, name: filename }: FilePart): Fields {
  const base64 = /^data:[^,]*;base64,/.exec(url)?.[0];
  const source = base64
    ? { type: 'data', value: url.slice(base64.length), mimeType }
    : { type: 'url', value: url, mimeType };
  const type = /^(image|audio|video)\//.exec(mimeType)?.[1] ?? 'document';
  return { type, source, ...(filename && { metadata: { filename } }) };
}

function prompt(message: Message): AgUiMessage {
  const { id, role, parts, metadata } = message;
  const text = textOf(message);
  const files = parts.flatMap((part) => (part.type === 'file' ? filePart(part) : []));
  const content = role === 'user' && files.length > 0;
  return {
    id,
    role,
    content: content ? [...(text ? [{ type: 'text', text }] : []), ...files] : text,
    ...(metadata && { metadata }),
  };
}

/** While a decision is on its way in `resume`, the result is the server's to give. */
function resultMessages(tool: ToolPart, isLive: boolean): AgUiMessage[] {
  const resultId = string(nativeOf(tool).resultId);
  const isSettled = tool.state === 'done' || tool.state === 'failed';
  if (isLive && !isSettled && !resultId) return [];
  const content = tool.output === undefined ? resultOf(tool) : stringify(tool.output);
  const id = resultId ?? `${tool.callId}-result`;
  return [compact({ id, role: 'tool', toolCallId: tool.callId, content, error: tool.error })];
}

/** Takes a reply apart into the messages that the protocol's own client would hold. */
function replyMessages(reply: Message, isLive: boolean): AgUiMessage[] {
  const groups = new Map<string, { message: AgUiMessage; results: AgUiMessage[] }>();
  const groupFor = (id: string, role: string): { message: AgUiMessage; results: AgUiMessage[] } => {
    const group = groups.get(id) ?? { message: { id, role }, results: [] };
    groups.set(id, group);
    return group;
  };
  for (const part of reply.parts) {
    const { messageId, parentMessageId, encryptedValue } = nativeOf(part);
    if (part.type === 'text' || (part.type === 'thinking' && messageId)) {
      const id = string(messageId) ?? `${reply.id}-${part.id}`;
      const { message } = groupFor(id, part.type === 'text' ? 'assistant' : 'reasoning');
      message.content = (string(message.content) ?? '') + part.text;
      if (encryptedValue) message.encryptedValue = encryptedValue;
    } else if (part.type === 'tool' && !part.providerExecuted && part.input != null) {
      const { message, results } = groupFor(string(parentMessageId) ?? part.callId, 'assistant');
      const call = { name: part.name, arguments: part.inputText ?? JSON.stringify(part.input) };
      message.toolCalls ??= [];
      message.toolCalls.push(
        compact({ id: part.callId, type: 'function', function: call, encryptedValue }),
      );
      results.push(...resultMessages(part, isLive));
    }
  }
  return [...groups.values()].flatMap(({ message, results }) => [message, ...results]);
}

/** The `messages` of an AG-UI request. */
export function toAgUiMessages(messages: readonly Message[], reply?: Message | null): Fields[] {
  return [
    ...messages.flatMap((message) =>
      message.role === 'assistant' ? replyMessages(message, false) : [prompt(message)],
    ),
    ...(reply ? replyMessages(reply, true) : []),
  ];
}
