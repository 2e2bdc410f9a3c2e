import type { ApprovalAsk, SessionInfo, TextKind, Usage } from '#core';
import type { Output } from '../../decode/output.js';
import {
  compact,
  number,
  object,
  objects,
  string,
  sum,
  unlessEmpty,
  type Fields,
} from '../../json.js';
import { attachmentOf, compactionNotice, planEntriesOf, warning } from '../common-events.js';
import { AcpSettings } from './settings.js';
import { AcpTools, textIn } from './tools.js';

function infoOf(update: Fields): SessionInfo | undefined {
  switch (update.sessionUpdate) {
    case 'available_commands_update':
      return {
        commands: objects(update.availableCommands).map(({ name, description }) =>
          compact({ name: String(name), description: string(description) }),
        ),
      };
    case 'session_info_update':
      return { title: string(update.title) };
    case 'usage_update':
      return { context: { used: number(update.used) ?? 0, size: number(update.size) ?? 0 } };
    default:
      return undefined;
  }
}

/** Agents differ on whether `inputTokens` includes the cached ones. Their total tells which. */
function usageOf(usage: Fields): Usage {
  const { inputTokens, outputTokens, cachedReadTokens, cachedWriteTokens } = usage;
  const withCache = sum(inputTokens, cachedReadTokens, cachedWriteTokens);
  const isApart = (number(usage.totalTokens) ?? 0) >= (sum(withCache, outputTokens) ?? 0);
  return {
    inputTokens: (isApart ? withCache : number(inputTokens)) || undefined,
    cachedInputTokens: number(cachedReadTokens) || undefined,
    cacheWriteTokens: number(cachedWriteTokens) || undefined,
    outputTokens: number(outputTokens) || undefined,
    reasoningTokens: number(usage.thoughtTokens) || undefined,
  };
}

/** Gemini CLI announces a new mode as if the model had written this. */
const modeAnnouncement = /^\[MODE_UPDATE\] (\S+)$/;

/** Reads the `session/update` notifications of one session and of its sub-agents. */
export class AcpSession {
  readonly settings = new AcpSettings();
  readonly #output: Output;
  readonly #tools = new AcpTools();
  readonly #subAgents = new Map<unknown, { output: Output; ownRow?: string }>();
  readonly #messageIds = new Map<Output, unknown>();
  #summary = '';
  #cost = 0;

  constructor(output: Output) {
    this.#output = output;
  }

  /** Takes the notification's params, or the update alone. Returns false if its kind is unknown. */
  update(params: Fields): boolean {
    const update = object(params.update ?? params);
    const output = params.update ? this.#outputFor(params.sessionId) : this.#output;
    const isOwn = output === this.#output;
    const info = isOwn && this.#changesSettings(update) ? this.settings.offer : infoOf(update);
    if (!info) return this.#readOutput(update, output);
    if (!isOwn) return true;
    if (unlessEmpty(info)) output.emit({ type: 'session.updated', info: compact(info) });
    this.#readCost(object(update.cost));
    return true;
  }

  ask(id: string, params: Fields): ApprovalAsk {
    return this.#tools.ask(id, params, this.#outputFor(params.sessionId));
  }

  /** Takes the result of any request, for what can be chosen and for what a prompt used. */
  result(result: Fields): void {
    const output = this.#output;
    if (this.settings.read(result))
      output.emit({ type: 'session.updated', info: this.settings.offer });
    output.usage(usageOf(object(result.usage)));
    // Gemini CLI and Codex name the model that answered here, even if the choice was "auto".
    const model = string(objects(object(object(result._meta).quota).model_usage).at(-1)?.model);
    if (model) output.emit({ type: 'message.update', model });
  }

  /** Takes the `stopReason` of the prompt's response. */
  stop(reason: unknown): void {
    const output = this.#output;
    if (reason === 'cancelled') return output.interrupt();
    if (reason === 'max_turn_requests') {
      output.emit(warning('The agent reached its limit of steps.', 'iteration-limit'));
    }
    output.endMessage(reason === 'max_tokens' ? 'length' : reason === 'refusal' ? reason : 'stop');
  }

  #outputFor(sessionId: unknown): Output {
    return this.#subAgents.get(sessionId)?.output ?? this.#output;
  }

  #changesSettings(update: Fields): boolean {
    switch (update.sessionUpdate) {
      case 'config_option_update':
        return this.settings.read(update);
      case 'current_mode_update':
        return this.settings.enterMode(update.currentModeId);
      case 'agent_message_chunk': {
        const mode = modeAnnouncement.exec(textIn(object(update.content)) ?? '')?.[1];
        return mode !== undefined && this.settings.enterMode(mode);
      }
      default:
        return false;
    }
  }

  #readOutput(update: Fields, output: Output): boolean {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        this.#readChunk('text', update, output);
        return true;
      case 'agent_thought_chunk':
        this.#readChunk('thinking', update, output);
        return true;
      case 'tool_call':
      case 'tool_call_update':
        this.#tools.update(update, output);
        for (const { sessionId } of objects(update.content).filter(({ sessionId }) => sessionId)) {
          this.#subAgents.set(sessionId, { output: output.under(String(update.toolCallId)) });
        }
        return true;
      case 'plan':
      case 'plan_update': {
        const { planId, entries, content } = object(update.plan ?? update);
        const plan = { planId: string(planId), text: string(content) };
        output.emit({ type: 'plan', ...plan, entries: planEntriesOf(entries) });
        return true;
      }
      case 'plan_removed':
        output.emit({ type: 'part.retract', ids: [String(update.planId)] });
        return true;
      case 'notice': {
        const { severity, title, description } = update;
        const level = severity === 'warning' || severity === 'error' ? severity : 'info';
        output.emit({ type: 'notice', level, text: String(title), detail: string(description) });
        return true;
      }
      case 'compaction_summary_chunk':
        this.#summary += textIn(object(update.content)) ?? '';
        return true;
      case 'compaction_update':
        this.#readCompaction(update, output);
        return true;
      case 'subagent_update':
        this.#readSubAgent(update, output);
        return true;
      default:
        // The user's chunks echo the prompt. A sub-agent's settings and messages have no view.
        return /^(user_message_chunk|(current_mode|config_option)_update|session_message(_chunk)?)$/.test(
          String(update.sessionUpdate),
        );
    }
  }

  #readChunk(kind: TextKind, { content, messageId }: Fields, output: Output): void {
    const block = object(content);
    const previous = this.#messageIds.get(output);
    if (messageId && previous && messageId !== previous) output.emit({ type: 'part.end' });
    this.#messageIds.set(output, messageId ?? previous);
    const { uri, text, blob, data, mimeType: mediaType } = object(block.resource ?? block);
    if (block.type === 'text') output.delta(kind, text);
    else if (blob ?? data) output.file(attachmentOf({ base64: blob ?? data, mediaType }));
    else output.source({ url: uri, title: block.title ?? block.name, excerpt: text });
  }

  #readCompaction({ status, summary, error }: Fields, output: Output): void {
    if (status === 'in_progress') return;
    const whole = objects(summary).map(textIn).join('') || this.#summary;
    this.#summary = '';
    if (status === 'completed') output.emit(compactionNotice(whole));
    if (status === 'failed')
      output.emit(warning(string(error) ?? 'Compaction failed.', 'compaction'));
  }

  /** A sub-agent that no call refers to gets a row of its own. */
  #readSubAgent({ sessionId, title, state }: Fields, output: Output): void {
    const callId = String(sessionId);
    if (!this.#subAgents.has(sessionId)) {
      output.wholeCall({ callId, name: 'agent', kind: 'agent', title: string(title) }, {});
      this.#subAgents.set(sessionId, { output: output.under(callId), ownRow: callId });
    }
    const { state: phase, stopReason } = object(state);
    if (phase !== 'idle' || !stopReason || !this.#subAgents.get(sessionId)?.ownRow) return;
    const ending = stopReason === 'cancelled' ? 'interrupted' : 'done';
    output.emit({ type: 'tool.end', callId, state: stopReason === 'error' ? 'failed' : ending });
  }

  /** The agent states the session's whole cost, and a usage event adds to a total. */
  #readCost({ amount, currency }: Fields): void {
    const total = number(amount) ?? 0;
    if (total <= this.#cost) return;
    this.#output.usage({
      cost: { amount: total - this.#cost, currency: string(currency) ?? 'USD' },
    });
    this.#cost = total;
  }
}
