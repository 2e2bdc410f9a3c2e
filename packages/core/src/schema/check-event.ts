// Checks events from outside. Whatever only says what kind of thing something is may be any string,
// so that a newer host can add kinds. What drives a run's life, such as its outcome, is a closed list.
import * as v from 'valibot';
import type { AgentEvent } from '../model/events.js';
import type { Diagnostic } from '../model/host.js';
import { marksSchema, patchSchema } from '../model/patches.js';
import { isPlainJson } from '../model/plain-json.js';
import {
  answer,
  notPlainJson,
  attachment,
  describeIssue,
  maybeAnything,
  maybeDiffs,
  maybeFlag,
  maybeNative,
  maybeNumber,
  maybeText,
  prompt,
  text,
  toolDetails,
} from './shapes.js';

const textKind = v.picklist(['text', 'thinking']);
const maybeParent = v.nullish(text);

const part = v.pipe(
  v.looseObject({ id: text, type: text }),
  v.check(
    ({ type, text }) => (type !== 'text' && type !== 'thinking') || typeof text === 'string',
    'a text part needs a string in "text"',
  ),
);
const message = v.object({
  id: text,
  parentId: maybeParent,
  role: text,
  parts: v.array(part),
});
const messages = v.array(message);

const askBase = {
  id: text,
  callId: maybeText,
  agent: maybeText,
  name: maybeText,
  native: maybeNative,
};
const ask = v.variant('kind', [
  v.object({ ...askBase, kind: v.literal('tool'), name: text }),
  v.object({
    ...askBase,
    kind: v.literal('approval'),
    title: maybeText,
    detail: maybeText,
    diffs: maybeDiffs,
    options: v.optional(v.array(v.object({ id: text, kind: text, label: maybeText }))),
  }),
  v.object({
    ...askBase,
    kind: v.literal('form'),
    title: maybeText,
    detail: maybeText,
    schema: v.looseObject({}),
  }),
  v.object({ ...askBase, kind: v.pipe(text, v.notValues(['tool', 'approval', 'form'])) }),
]);

const choices = v.array(
  v.object({ value: text, label: maybeText, description: maybeText, group: maybeText }),
);
const setting = v.object({
  id: text,
  label: text,
  description: maybeText,
  prominent: maybeFlag,
  value: text,
  choices,
});

const patch = v.object({ ...patchSchema.entries, status: text, writing: maybeText });

const info = v.object({
  title: maybeText,
  agent: maybeText,
  accent: maybeText,
  model: maybeText,
  models: v.optional(choices),
  settings: v.optional(v.array(setting)),
  greeting: maybeText,
  suggestions: v.optional(v.array(text)),
  commands: v.optional(v.array(v.object({ name: text, description: maybeText }))),
  context: v.optional(v.object({ used: v.number(), size: v.number() })),
  allowAllPatches: maybeFlag,
});

const fieldsByType: Record<AgentEvent['type'], v.ObjectEntries> = {
  'run.started': { parentId: maybeParent },
  'run.ended': {
    outcome: v.picklist(['done', 'interrupted', 'failed']),
    error: v.optional(v.object({ message: text, code: maybeText })),
    crashed: maybeFlag,
  },
  'message.start': { model: maybeText },
  'message.update': { model: maybeText, messageId: maybeText },
  'message.end': { finishReason: maybeText },
  'message.delta': { kind: textKind, delta: text, partId: maybeText },
  'part.end': { partId: maybeText },
  'part.replace': { partId: maybeText, kind: v.optional(textKind), text: maybeText },
  'part.retract': { ids: v.optional(v.array(text)), from: maybeNumber },
  'tool.start': { callId: text, name: text, ...toolDetails },
  'tool.input': { callId: text, delta: text },
  'tool.ready': { callId: text, input: maybeAnything },
  'tool.update': { callId: text, name: maybeText, ...toolDetails },
  'tool.output': { callId: text, delta: text },
  'tool.end': {
    callId: text,
    state: v.optional(v.picklist(['done', 'failed', 'denied', 'interrupted'])),
    error: maybeText,
  },
  usage: {
    inputTokens: maybeNumber,
    cachedInputTokens: maybeNumber,
    cacheWriteTokens: maybeNumber,
    outputTokens: maybeNumber,
    reasoningTokens: maybeNumber,
    cost: v.optional(v.object({ amount: v.number(), currency: text })),
  },
  source: { url: maybeText, title: maybeText, excerpt: maybeText, markBack: maybeNumber },
  file: attachment,
  plan: {
    planId: maybeText,
    entries: v.array(v.object({ text, status: text })),
    text: maybeText,
  },
  notice: {
    text,
    level: maybeText,
    topic: maybeText,
    detail: maybeText,
  },
  custom: { name: text, key: maybeText, transient: maybeFlag },
  'ask.opened': { ask },
  'ask.answered': { askId: text, answer },
  'message.added': { message },
  'feedback.updated': {
    messageId: text,
    feedback: v.nullable(v.object({ rating: text, comment: maybeText })),
  },
  'queue.put': { prompt },
  'queue.removed': { promptId: text },
  'queue.paused': { paused: v.boolean() },
  'branch.selected': { messageId: text },
  'patch.updated': { patch },
  'patch.marked': { patchId: text, marks: marksSchema },
  'session.updated': { info },
  'history.page': { messages, shelved: v.optional(messages), hasOlder: v.boolean() },
  snapshot: {
    conversation: v.object({
      messages,
      live: v.nullable(message),
      run: v.nullable(v.object({ id: text })),
      shelved: messages,
      asks: v.array(ask),
      queue: v.array(prompt),
      patches: v.array(patch),
      info,
    }),
  },
};

const envelope = {
  epoch: maybeNumber,
  seq: maybeNumber,
  time: maybeNumber,
  runId: maybeText,
  parentCallId: maybeText,
  native: maybeNative,
};

const schemas = new Map<unknown, v.GenericSchema>(
  Object.entries(fieldsByType).map(([type, fields]) => [
    type,
    v.object({ ...envelope, ...fields }),
  ]),
);

/** Whether a value from outside is an event. If it is not, `report` is told why. */
export function isAgentEvent(
  value: unknown,
  report?: (diagnostic: Diagnostic) => void,
): value is AgentEvent {
  const type = (value as { type?: unknown } | null | undefined)?.type;
  const schema = schemas.get(type);
  if (!schema) {
    const problem = typeof type === 'string' ? `unknown type "${type.slice(0, 100)}"` : 'no type';
    report?.({
      code: 'unknown-event',
      message: `Skipped an event with ${problem}.`,
      detail: value,
    });
    return false;
  }
  const { issues } = v.safeParse(schema, value, { abortEarly: true });
  // A snapshot or a page adds levels of its own around values that have passed already.
  const isWhole = type === 'snapshot' || type === 'history.page';
  if (!issues && (isWhole || isPlainJson(value))) return true;
  const cause = issues ? describeIssue(issues) : notPlainJson;
  const message = `Skipped a malformed ${String(type)} event. ${cause}`;
  report?.({ code: 'malformed-event', message, detail: value });
  return false;
}
