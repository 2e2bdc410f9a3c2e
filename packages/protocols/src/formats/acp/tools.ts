import type { ApprovalAsk, ApprovalOption, ToolDiff, ToolKind } from '#core';
import type { CallStart, Output } from '../../decode/output.js';
import { compact, lookUp, number, object, objects, string, type Fields } from '../../json.js';
import { toolEnd } from '../common-events.js';

const kinds: Record<string, ToolKind> = {
  read: 'read',
  edit: 'edit',
  delete: 'edit',
  move: 'edit',
  search: 'search',
  execute: 'execute',
  think: 'think',
  fetch: 'fetch',
};

const optionKinds: Record<string, ApprovalOption['kind']> = {
  allow_once: 'allow-once',
  allow_always: 'allow-always',
  reject_once: 'reject-once',
  reject_always: 'reject-always',
};

export const textIn = (block: Fields): string | undefined =>
  string(block.text ?? object(block.resource).text);

function diffsOf(content: unknown): ToolDiff[] {
  return objects(content)
    .filter(({ type }) => type === 'diff')
    .map(({ path, oldText, newText }) => ({
      path: String(path),
      before: typeof oldText === 'string' ? oldText : null,
      after: typeof newText === 'string' ? newText : null,
    }));
}

function textsOf(content: unknown): string | undefined {
  const texts = objects(content).flatMap((item) => textIn(object(item.content)) ?? []);
  return texts.length > 0 ? texts.join('\n') : undefined;
}

/** A command that the agent runs itself reports in `_meta`, by a convention that Codex follows. */
function terminalOf({ _meta }: Fields): { printed?: string; ending?: string } {
  const meta = object(_meta);
  const { exit_code: code, signal } = object(meta.terminal_exit);
  const printed = string(object(meta.terminal_output ?? meta.terminal_output_delta).data);
  if (string(signal)) return { printed, ending: `Ended by ${String(signal)}` };
  return { printed, ending: number(code) ? `Exit code ${String(code)}` : undefined };
}

function detailsOf({ name, kind, title, content }: Fields): Omit<CallStart, 'callId'> {
  const diffs = diffsOf(content);
  return {
    name: string(name) ?? (kind === 'other' ? undefined : string(kind)) ?? 'tool',
    title: string(title),
    kind: lookUp(kinds, kind),
    diffs: diffs.length > 0 ? diffs : undefined,
  };
}

/** Tool calls, whose updates carry only what changed. */
export class AcpTools {
  readonly #calls = new Map<string, Fields>();

  /** Returns all that is known of the call. */
  update(update: Fields, output: Output): Fields {
    const callId = String(update.toolCallId);
    const before = this.#calls.get(callId);
    const hasEnded = ({ status }: Fields): boolean => status === 'completed' || status === 'failed';
    const isNew = !before || (update.sessionUpdate === 'tool_call' && hasEnded(before));
    const changes = Object.entries(update).filter(([, value]) => value != null);
    const call = { ...(isNew ? {} : before), ...Object.fromEntries(changes) };
    const { rawInput: input, locations } = call;
    const native = locations ? { acp: { locations } } : undefined;
    this.#calls.set(callId, call);

    if (isNew) {
      output.startCall({ callId, ...detailsOf(call), native });
      output.emit({ type: 'tool.ready', callId, input });
    } else {
      output.emit({ type: 'tool.update', callId, ...detailsOf(call), input, native });
    }
    const { printed, ending } = terminalOf(update);
    if (printed) output.emit({ type: 'tool.output', callId, delta: printed });
    const result = textsOf(call.content) ?? call.rawOutput;
    const hasFailed = call.status === 'failed';
    if (hasFailed && ending)
      output.emit({ type: 'tool.end', callId, output: result, error: ending });
    else if (hasEnded(call)) output.emit(toolEnd(callId, result, hasFailed));
    else if (result !== undefined) output.emit({ type: 'tool.update', callId, output: result });
    return call;
  }

  /** Updates the call that a `session/request_permission` is about, and gives the question. */
  ask(id: string, request: Fields, output: Output): ApprovalAsk {
    const call = this.update(object(request.toolCall), output);
    const { name, title, diffs } = detailsOf(call);
    const options = objects(request.options).flatMap((option): ApprovalOption[] => {
      const kind = lookUp(optionKinds, option.kind);
      return kind
        ? [compact({ id: String(option.optionId), kind, label: string(option.name) })]
        : [];
    });
    const callId = String(call.toolCallId);
    return compact({
      kind: 'approval',
      id,
      callId,
      name,
      input: call.rawInput,
      title,
      detail: textsOf(call.content),
      diffs,
      options,
    });
  }
}
