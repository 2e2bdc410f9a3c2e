// @ts-expect-error -- This file has no typings. The package's main entry does not load under tsx.
import { applyPatch as patchInPlace } from 'fast-json-patch/module/core.mjs';
import { describeError, type Ask } from '#core';
import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format, Prior } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { compact, number, object, objects, string, type Fields } from '../../json.js';
import { AgUiAgent, inputOf, nativeOf } from './agent.js';

const textEvent = /^(TEXT|REASONING|THINKING_TEXT)_MESSAGE_(START|CONTENT|END|CHUNK)$/;
const callEvent = /^TOOL_CALL_(START|ARGS|END|CHUNK|RESULT)$/;

/** Applies an RFC 6902 patch to a copy, as AG-UI's own client does. Throws if any of it fails. */
function applyPatch(original: unknown, patch: unknown): unknown {
  // The library changes the values that it has inserted, so the patch is copied too.
  const [document, operations] = structuredClone([original ?? {}, patch]);
  try {
    return patchInPlace(document, operations, true).newDocument;
  } catch (cause) {
    // The lines after the first hold the whole document.
    const [reason] = describeError(cause).message.split('\n');
    throw new Error(`its patch failed: ${reason}`, { cause });
  }
}

/** Whether an interrupt's schema asks for more than the `{ approved }` of an approval. */
function needsForm({ $schema, type, ...rest }: Fields): boolean {
  const { properties, required } = rest;
  if ('approved' in object(properties)) {
    return Array.isArray(required) && required.some((name) => name !== 'approved');
  }
  return (type ?? 'object') !== 'object' || Object.keys(rest).length > 0;
}

class AgUiDecoder implements Decoder {
  readonly #output: Output;
  readonly #main: AgUiAgent;
  readonly #subAgents = new Map<unknown, { agent: AgUiAgent; ownRow?: string }>();
  readonly #activities = new Map<unknown, unknown>();
  readonly #prior: Prior;
  #state: unknown;
  #snapshot: Fields[] = [];
  #hasStreamedText = false;
  readonly #seenCalls = new Set<unknown>();

  constructor(output: Output, prior: Prior) {
    this.#output = output;
    this.#main = new AgUiAgent(output);
    this.#prior = prior;
    this.#state = prior.state;
    output.emit({ type: 'message.update', native: { 'ag-ui': { pendingToolCallIds: null } } });
  }

  read(event: Fields): boolean {
    const type = String(event.type);
    const agent = this.#subAgents.get(event.subagentRunId)?.agent ?? this.#main;
    const [, family, phase] = textEvent.exec(type) ?? [];
    if (phase) {
      this.#hasStreamedText ||= family === 'TEXT' && agent === this.#main;
      agent.readText(family === 'TEXT' ? 'text' : 'thinking', phase, event);
      return true;
    }
    const callPhase = callEvent.exec(type)?.[1];
    if (!callPhase) return this.#readRun(type, event) || this.#readData(type, event, agent);
    this.#seenCalls.add(event.toolCallId);
    agent.readCall(callPhase, event);
    return true;
  }

  #readRun(type: string, event: Fields): boolean {
    switch (type) {
      case 'RUN_STARTED':
        this.#output.reach('open');
        return true;
      case 'RUN_FINISHED':
        this.#finish(event);
        return true;
      case 'RUN_ERROR':
        this.#readUsage(event.usage);
        this.#output.fail(errorOf(event));
        return true;
      case 'SUBAGENT_STARTED':
        this.#startSubAgent(event);
        return true;
      case 'SUBAGENT_FINISHED':
      case 'SUBAGENT_ERROR':
        this.#endSubAgent(event);
        return true;
      default:
        return /^((REASONING|THINKING)_(START|END)|STEP_(STARTED|FINISHED)|RAW)$/.test(type);
    }
  }

  #readData(type: string, event: Fields, agent: AgUiAgent): boolean {
    switch (type) {
      case 'STATE_SNAPSHOT':
      case 'STATE_DELTA':
        this.#state =
          type === 'STATE_DELTA' ? applyPatch(this.#state, event.delta) : event.snapshot;
        this.#output.emit({ type: 'session.updated', info: { state: this.#state } });
        return true;
      case 'ACTIVITY_SNAPSHOT':
      case 'ACTIVITY_DELTA': {
        const key = String(event.messageId);
        const before = this.#activities.get(key);
        if (event.replace === false && before !== undefined) return true;
        const data = type === 'ACTIVITY_DELTA' ? applyPatch(before, event.patch) : event.content;
        this.#activities.set(key, data);
        agent.output.emit({ type: 'custom', name: String(event.activityType), key, data });
        return true;
      }
      case 'MESSAGES_SNAPSHOT':
        this.#snapshot = objects(event.messages);
        this.#readResults();
        return true;
      case 'REASONING_ENCRYPTED_VALUE':
        agent.readEncryptedValue(event);
        return true;
      case 'CUSTOM':
        // The protocol's own client keeps none of these in its messages.
        this.#output.emit({
          type: 'custom',
          name: String(event.name),
          data: event.value,
          transient: true,
        });
        return true;
      default:
        return false;
    }
  }

  /** A sub-agent that no call started gets a row of its own. */
  #startSubAgent(event: Fields): void {
    const parent = this.#subAgents.get(event.parentSubagentRunId)?.agent ?? this.#main;
    const parentCall = string(event.parentToolCallId);
    const callId = parentCall ?? String(event.subagentRunId);
    if (!parentCall) {
      const name = string(event.name) ?? 'agent';
      const row = { callId, name, title: string(event.description), providerExecuted: true };
      parent.output.wholeCall({ ...row, kind: 'agent' }, {});
    }
    const agent = new AgUiAgent(this.#output.under(callId));
    this.#subAgents.set(event.subagentRunId, { agent, ownRow: parentCall ? undefined : callId });
  }

  #endSubAgent({ type, subagentRunId, result, message, outcome }: Fields): void {
    const { agent, ownRow: callId } = this.#subAgents.get(subagentRunId) ?? {};
    const error = type === 'SUBAGENT_ERROR' ? errorOf(message).message : undefined;
    agent?.endImplicit();
    if (object(outcome).type === 'suspended') return;
    if (callId) this.#output.emit({ type: 'tool.end', callId, output: result, error });
    else if (error)
      (agent ?? this.#main).output.emit({ type: 'notice', level: 'error', text: error });
  }

  #finish(event: Fields): void {
    const output = this.#output;
    const { type, interrupts, pendingToolCallIds } = object(event.outcome);
    this.#readSnapshot();
    const hasSaidNothing = !this.#hasStreamedText && this.#snapshot.length === 0;
    if (hasSaidNothing && typeof event.result === 'string') output.delta('text', event.result);
    this.#readUsage(event.usage);
    for (const interrupt of objects(interrupts)) {
      output.emit({ type: 'ask.opened', ask: this.#askOf(interrupt) });
    }
    const finishReason = this.#main.calls.size > 0 ? 'tool-calls' : 'stop';
    output.endMessage(finishReason, nativeOf({ pendingToolCallIds }));
    output.reach('over');
    if (type === 'cancelled') output.interrupt();
  }

  /** The last snapshot's messages since the last prompt. */
  get #snapshotReply(): Fields[] {
    return this.#snapshot.slice(this.#snapshot.findLastIndex(({ role }) => role === 'user') + 1);
  }

  /** LlamaIndex gives its tools' results only in snapshots, and the run goes on after them. */
  #readResults(): void {
    for (const message of this.#snapshotReply) this.#readResult(message);
  }

  #readResult(message: Fields): void {
    if (message.role !== 'tool' || !this.#main.calls.has(String(message.toolCallId))) return;
    this.#main.endImplicit();
    this.#main.readCall('RESULT', { ...message, messageId: message.id });
  }

  /** Adds what only the last snapshot of the thread held: results, calls, or the whole reply. */
  #readSnapshot(): void {
    const main = this.#main;
    const earlier = this.#prior.reply?.parts ?? [];
    const known = new Set(
      earlier.map((part) =>
        part.type === 'tool' ? part.callId : part.native?.['ag-ui']?.messageId,
      ),
    );
    main.endImplicit();
    for (const message of this.#snapshotReply) {
      const { id: messageId, role, content: delta } = message;
      this.#readResult(message);
      if (role !== 'assistant') continue;
      // A snapshot may give streamed text another id, so it is trusted only if none streamed.
      if (delta && !this.#hasStreamedText && !known.has(messageId)) {
        main.readText('text', 'CHUNK', { messageId, delta });
      }
      for (const { id: toolCallId, function: call } of objects(message.toolCalls)) {
        if (known.has(toolCallId) || this.#seenCalls.has(toolCallId)) continue;
        const { name: toolCallName, arguments: delta } = object(call);
        main.readCall('CHUNK', { toolCallId, toolCallName, delta, parentMessageId: messageId });
      }
    }
    main.endImplicit();
  }

  #askOf(interrupt: Fields): Ask {
    const callId = string(interrupt.toolCallId);
    const agents = [this.#main, ...Array.from(this.#subAgents.values(), ({ agent }) => agent)];
    const call = agents.map(({ calls }) => calls.get(callId ?? '')).find(Boolean);
    // Mastra names a call that it never started, and describes it in the metadata.
    const described = objects(Object.values(object(interrupt.metadata))).find(
      ({ toolName }) => toolName,
    );
    const name = call?.name ?? string(described?.toolName);
    const schema = object(interrupt.responseSchema);
    return compact({
      ...(needsForm(schema) ? { kind: 'form' as const, schema } : { kind: 'approval' as const }),
      id: String(interrupt.id),
      callId,
      name,
      input: call ? inputOf(call) : described?.args,
      title: string(interrupt.message) ?? (name ? undefined : string(interrupt.reason)),
      native: { 'ag-ui': interrupt },
    });
  }

  #readUsage(usages: unknown): void {
    for (const usage of objects(usages)) {
      this.#output.emit({ type: 'message.update', model: string(usage.model) });
      this.#output.usage({
        inputTokens: number(usage.inputTokens),
        cachedInputTokens: number(usage.cachedInputTokens),
        outputTokens: number(usage.outputTokens),
        reasoningTokens: number(usage.reasoningTokens),
      });
    }
  }
}

/** AG-UI 1.0, and the thinking events of earlier versions. */
export const agUi = {
  name: 'ag-ui',
  createDecoder: (output, prior): Decoder => new AgUiDecoder(output, prior),
} as const satisfies Format;
