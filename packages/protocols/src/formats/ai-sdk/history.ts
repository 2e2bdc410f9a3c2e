import type { Message, Part, ToolPart } from '#core';
import { compact, object, string, type Fields } from '../../json.js';
import { resultOf } from '../../history/steps.js';

export interface UiMessage extends Fields {
  readonly id: string;
  readonly role: Message['role'];
  readonly parts: readonly Fields[];
}

const nativeOf = ({ native }: Part | Message): Fields => native?.['ai-sdk'] ?? {};

/** The id by which the server knows a message. */
export const uiMessageId = (message: Message): string => string(nativeOf(message).id) ?? message.id;

function toolState(tool: ToolPart, isLive: boolean): Fields {
  const { isDenialConfirmed, isInputInvalid, dynamic } = nativeOf(tool);
  if (tool.state === 'done') return { state: 'output-available', output: tool.output ?? null };
  if (tool.state === 'failed') {
    const input = isInputInvalid === true && !dynamic && { input: undefined, rawInput: tool.input };
    return { state: 'output-error', errorText: tool.error ?? resultOf(tool), ...input };
  }
  if (isLive && tool.state === 'awaiting-approval') {
    return { state: 'approval-requested', approval: { id: tool.approval?.askId } };
  }
  // The server acts on a decision when it finds one in the last message.
  if (isLive && tool.approval && !isDenialConfirmed) return { state: 'approval-responded' };
  if (tool.state === 'denied' && tool.approval) return { state: 'output-denied' };
  if (isLive && tool.providerExecuted) return { state: 'input-available' };
  // The SDK's own client would send the call with no result, which its server then refuses.
  return { state: 'output-error', errorText: resultOf(tool) };
}

function toolPart(tool: ToolPart, isLive: boolean): Fields[] {
  const { callId: toolCallId, name, title, input, providerExecuted, approval } = tool;
  const { dynamic, toolMetadata, callProviderMetadata, resultProviderMetadata } = nativeOf(tool);
  const isUnfinished = tool.state === 'interrupted' && (input === null || providerExecuted);
  if (isUnfinished || input === undefined) return [];
  const { askId: id, approved, reason } = approval ?? {};
  const decision = compact({ ...object(nativeOf(tool).approval), id, approved, reason });
  return [
    compact({
      ...(dynamic ? { type: 'dynamic-tool', toolName: name } : { type: `tool-${name}` }),
      ...{ toolCallId, title, input, providerExecuted },
      ...{ toolMetadata, callProviderMetadata, resultProviderMetadata },
      approval: approved === undefined ? undefined : decision,
      ...toolState(tool, isLive),
    }),
  ];
}

function uiParts(part: Part, message: Message, isLive: boolean): Fields[] {
  const native = nativeOf(part);
  switch (part.type) {
    case 'text':
    case 'thinking': {
      const type = part.type === 'text' ? 'text' : 'reasoning';
      const state = message.role === 'assistant' && { state: 'done' };
      return [{ type, text: part.text, ...state, ...native }];
    }
    case 'step':
      return [{ type: 'step-start' }];
    case 'tool':
      return toolPart(part, isLive);
    case 'file': {
      const { mediaType, url, name: filename } = part;
      return [compact({ type: 'file', mediaType, url, filename, ...native })];
    }
    case 'source':
      return native.sourceId ? [compact({ ...native, url: part.url, title: part.title })] : [];
    case 'custom':
      return [
        native.type
          ? native
          : compact({ type: `data-${part.name}`, id: part.key, data: part.data }),
      ];
    default:
      return [];
  }
}

/** Undefined for a message with nothing in it, which the SDK's validation refuses. */
export function toUiMessage(message: Message, isLive = false): UiMessage | undefined {
  const parts = message.parts.flatMap((part) => uiParts(part, message, isLive));
  const metadata = message.metadata ?? nativeOf(message).metadata;
  if (parts.every(({ type, text }) => type === 'step-start' || text === '')) return undefined;
  return compact({ id: uiMessageId(message), role: message.role, metadata, parts });
}

/** The `messages` of an AI SDK request, as its own client would send them. */
export function toUiMessages(messages: readonly Message[], reply?: Message | null): UiMessage[] {
  const all = [
    ...messages.map((message) => toUiMessage(message)),
    reply && toUiMessage(reply, true),
  ];
  // A resumed stream replays its message from the start, so the later copy is the whole one.
  return all.flatMap((message, index) =>
    message && message.id !== all[index + 1]?.id ? [message] : [],
  );
}
