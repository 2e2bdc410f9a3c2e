import { isAgentEvent, type AgentEvent, type Diagnostic, type EventOf } from '#core';
import { isContent } from '../decode/content.js';
import { errorOf } from '../decode/errors.js';
import { isObject, object, type Fields } from '../json.js';

/** Fields that hold an application's own values, where null means null. */
const opaqueFields = /^(input|output|data|state|schema|native|parentId|before|after|conversation)$/;
const textFields = /^(delta|text|name|title|id|callId|partId|parentCallId|key|url|model)$/;

/** What a required field becomes when the backend had nothing for it. */
const defaults = new Map<unknown, Fields>([
  ['message.delta', { kind: 'text', delta: '' }],
  ['tool.start', { name: 'tool' }],
  ['tool.input', { delta: '' }],
  ['tool.output', { delta: '' }],
  ['file', { mediaType: 'application/octet-stream' }],
  ['run.ended', { outcome: 'done' }],
]);

/** Leaves out nulls, and makes text of the numbers and flags that stand where text belongs. */
function tidy(value: unknown, key = ''): unknown {
  if (opaqueFields.test(key)) return value;
  if (Array.isArray(value)) return value.map((item) => tidy(item));
  if (!isObject(value)) return textFields.test(key) ? String(value) : value;
  const kept = Object.entries(value).filter(
    ([name, field]) => field != null || /^(input|output|data|parentId|before|after)$/.test(name),
  );
  return Object.fromEntries(kept.map(([name, field]) => [name, tidy(field, name)]));
}

function mend(value: unknown): unknown {
  if (typeof value === 'string') return { type: 'message.delta', kind: 'text', delta: value };
  if (!isObject(value)) return value;
  const { type, error } = value;
  const event = { ...defaults.get(type), ...object(tidy(value)) };
  if (!error) return event;
  const { message, code } = errorOf(error);
  if (type !== 'run.ended') return { ...event, error: message };
  return { ...event, outcome: value.outcome ?? 'failed', error: { message, code } };
}

const noContent = { code: 'empty', message: 'The agent ended its turn without a reply.' };

/** Makes whatever a backend yields into one well-formed run. */
export class Conformer {
  hasEnded = false;
  readonly #emit: (event: AgentEvent) => void;
  readonly #report: (diagnostic: Diagnostic) => void;
  #hasContent = false;

  constructor(emit: (event: AgentEvent) => void, report: (diagnostic: Diagnostic) => void) {
    this.#emit = emit;
    this.#report = report;
    emit({ type: 'run.started' });
  }

  push(value: unknown): void {
    const event = mend(value);
    if (this.hasEnded || !isAgentEvent(event, this.#report) || event.type === 'run.started') return;
    if (event.type === 'run.ended') return this.end(event);
    this.#emit(event);
    this.#hasContent ||= isContent(event);
  }

  end({ outcome, error }: Omit<EventOf<'run.ended'>, 'type'>): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    const isEmpty = outcome === 'done' && !this.#hasContent;
    const ending = isEmpty
      ? ({ outcome: 'failed', error: noContent } as const)
      : { outcome, error };
    this.#emit({ type: 'run.ended', ...ending });
  }
}
