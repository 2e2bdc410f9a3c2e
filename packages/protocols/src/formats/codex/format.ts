import type { TextKind } from '#core';
import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { CallStart, Output } from '../../decode/output.js';
import { number, object, objects, string, type Fields } from '../../json.js';
import { LateError } from '../late-error.js';
import { planEntriesOf, unwrapText, warning } from '../common-events.js';

type Call = Omit<CallStart, 'callId'> & { input: unknown };

function callOf(item: Fields): Call | undefined {
  switch (item.type) {
    case 'command_execution':
      return { name: 'shell', kind: 'execute', input: { command: item.command } };
    case 'file_change': {
      const changes = objects(item.changes);
      const title = changes.map(({ path }) => String(path)).join(', ');
      return { name: 'edit', kind: 'edit', title, input: { changes } };
    }
    case 'mcp_tool_call': {
      const native = { codex: { server: item.server } };
      return { name: string(item.tool) ?? 'tool', native, input: item.arguments ?? {} };
    }
    case 'web_search':
      return { name: 'web_search', kind: 'search', input: { query: item.query } };
    default:
      return undefined;
  }
}

function failureOf({ status, error, exit_code: code }: Fields): string | undefined {
  if (status !== 'failed' && !error && !code) return undefined;
  return errorOf(error, code ? `It exited with code ${String(code)}.` : 'The tool failed.').message;
}

/** Items come as whole snapshots, so each is compared with the one before. */
class CodexDecoder implements Decoder {
  readonly #output: Output;
  readonly #lateError: LateError;
  /** The text or output shown so far, by item. */
  readonly #shown = new Map<string, string>();

  constructor(output: Output) {
    this.#output = output;
    this.#lateError = new LateError(output);
  }

  read(event: Fields): boolean {
    const output = this.#output;
    switch (event.type) {
      case 'item.started':
      case 'item.updated':
      case 'item.completed':
        this.#lateError.survive();
        return this.#readItem(object(event.item), event.type === 'item.completed');
      case 'turn.started':
        output.reach('open');
        return true;
      case 'turn.completed': {
        const usage = object(event.usage);
        this.#lateError.survive();
        output.usage({
          inputTokens: number(usage.input_tokens),
          cachedInputTokens: number(usage.cached_input_tokens),
          cacheWriteTokens: number(usage.cache_write_input_tokens) || undefined,
          outputTokens: number(usage.output_tokens),
          reasoningTokens: number(usage.reasoning_output_tokens),
        });
        output.endMessage('stop');
        return true;
      }
      case 'turn.failed':
        output.fail(errorOf(event));
        return true;
      case 'error':
        this.#lateError.hold(errorOf(event));
        return true;
      default:
        return event.type === 'thread.started';
    }
  }

  end(): void {
    this.#lateError.settle();
  }

  #readItem(item: Fields, isComplete: boolean): boolean {
    const id = String(item.id);
    const call = callOf(item);
    if (call) this.#readCall(id, call, item, isComplete);
    else if (item.type === 'agent_message') this.#readText(id, 'text', item, isComplete);
    else if (item.type === 'reasoning') this.#readText(id, 'thinking', item, isComplete);
    else if (item.type === 'error') this.#output.emit(warning(errorOf(item).message));
    else if (item.type !== 'todo_list') return false;
    else this.#output.emit({ type: 'plan', planId: id, entries: planEntriesOf(item.items) });
    if (isComplete) this.#shown.delete(id);
    return true;
  }

  /** What a snapshot adds to the last one, or undefined if it rewrites it. */
  #growth(id: string, text: string): string | undefined {
    const before = this.#shown.get(id) ?? '';
    this.#shown.set(id, text);
    return text.startsWith(before) ? text.slice(before.length) : undefined;
  }

  #readText(partId: string, kind: TextKind, item: Fields, isComplete: boolean): void {
    const text = string(item.text) ?? '';
    const added = this.#growth(partId, text);
    if (added === undefined) this.#output.emit({ type: 'part.replace', partId, kind, text });
    else this.#output.delta(kind, added, partId);
    if (isComplete) this.#output.emit({ type: 'part.end', partId });
  }

  #readCall(callId: string, { input, ...call }: Call, item: Fields, isComplete: boolean): void {
    const output = this.#output;
    if (this.#shown.has(callId)) output.emit({ type: 'tool.update', callId, ...call, input });
    else output.wholeCall({ callId, ...call }, input);
    const printed = string(item.aggregated_output);
    const delta = this.#growth(callId, printed ?? '');
    if (isComplete) {
      output.emit({
        type: 'tool.end',
        callId,
        state: item.status === 'declined' ? 'denied' : undefined,
        output: printed ?? unwrapText(object(item.result).content),
        error: failureOf(item),
      });
    } else if (delta) {
      output.emit({ type: 'tool.output', callId, delta });
    }
  }
}

/** The output of `codex exec --json`. */
export const codex = {
  name: 'codex',
  createDecoder: (output): Decoder => new CodexDecoder(output),
} as const satisfies Format;
