// LangGraph's interrupts as asks, and the answers as the `command` that resumes the graph. An
// interrupt's value is the application's own, so its shape decides what is asked.
import type { Ask, Decision } from '#core';
import { compact, isObject, object, objects, string, stringify, type Fields } from '../../json.js';
import type { Turn } from '../../request/turn.js';
import type { Call } from '../langchain/agents.js';

export interface Interrupt {
  readonly id?: string;
  readonly value?: unknown;
  readonly schema?: unknown;
}

/**
 * What the graph expects back.
 * - `decisions`: LangChain's human-in-the-loop middleware.
 * - `inbox`: the `HumanInterrupt` of Agent Inbox.
 * - `text` and `value`: a string, or else a form's output or a boolean.
 * - `breakpoint`: nothing, as after `interrupt_before`.
 */
type Style = 'decisions' | 'inbox' | 'text' | 'value' | 'breakpoint';

/** An empty list is a breakpoint. */
export function interruptsIn(stated: unknown): Interrupt[] {
  const list = [stated].flat().map((item) => {
    const { id, interrupt_id, value, response_schema, responseSchema } = object(item);
    const schema = response_schema ?? responseSchema;
    return isObject(item) ? { id: string(id ?? interrupt_id), value, schema } : { value: item };
  });
  return list.length > 0 ? list : [{}];
}

/** A question that a yes or a no does not answer. */
const wantsText =
  /^\W*(please )?(what|which|who|when|where|why|how|enter|provide|type|tell|describe|specify|give|choose)\b/i;

const textSchema = {
  type: 'object',
  properties: { answer: { type: 'string', title: 'Answer' } },
  required: ['answer'],
};

/** `calls` have no result yet. `number` tells this interrupt from others that have no id. */
export function asksFor(interrupt: Interrupt, calls: readonly Call[], number: number): Ask[] {
  const { id, value } = interrupt;
  const askId = id ?? `interrupt-${number}`;
  const fields = object(value);
  const nativeOf = (style: Style, index = 0): Ask['native'] => ({
    langgraph: compact({ id, style, index }),
  });

  const inbox = objects([value].flat()).filter((item) => item.action_request);
  const actions = objects(fields.action_requests ?? fields.actionRequests);
  for (const { action_request: request, description } of inbox) {
    actions.push({ name: object(request).action, args: object(request).args, description });
  }
  const unclaimed = new Set(calls);
  const reviews = actions.map(
    ({ name, args, arguments: input = args, description }, index): Ask => {
      const named = [...unclaimed].filter((call) => call.name === name);
      const call = named.find((one) => stringify(one.input) === stringify(input)) ?? named[0];
      if (call) unclaimed.delete(call);
      // The middleware's own description only repeats the name and the input.
      const detail = string(description)?.replace(/\s*Tool: .*\nArgs: [^]*/, '');
      const native = nativeOf(inbox.length > 0 ? 'inbox' : 'decisions', index);
      const about = { callId: call?.callId, name: string(name), input, detail, native };
      return compact({ kind: 'approval', id: `${askId}/${index}`, ...about });
    },
  );
  if (reviews.length > 0) return reviews;

  const titleField = ['question', 'message', 'prompt', 'title', 'description'].find((name) =>
    string(fields[name]),
  );
  const {
    [titleField ?? '']: stated,
    schema: own,
    response_schema,
    responseSchema,
    ...rest
  } = fields;
  const title = string(value) ?? string(stated);
  const schema = interrupt.schema ?? own ?? response_schema ?? responseSchema;
  const isTyped = isObject(schema) && schema.type !== 'boolean';
  const details = isObject(value)
    ? Object.keys(rest).length > 0
      ? rest
      : undefined
    : title
      ? undefined
      : (value ?? undefined);
  if (isTyped || (!schema && wantsText.test(title ?? ''))) {
    const native = nativeOf(isTyped ? 'value' : 'text');
    const form = {
      title,
      detail: string(stringify(details)),
      schema: isTyped ? schema : textSchema,
    };
    return [compact({ kind: 'form', id: askId, ...form, native })];
  }
  // A call whose sub-agent has a call of its own waiting is not the one that paused.
  const innermost = calls.filter(
    ({ callId }) => !calls.some(({ agent }) => agent.callId === callId),
  );
  const call = innermost.length === 1 ? innermost[0] : undefined;
  const native = nativeOf(id === undefined && value === undefined ? 'breakpoint' : 'value');
  const about = { callId: call?.callId, name: call?.name, input: details ?? call?.input, native };
  return [
    compact({
      kind: 'approval',
      id: askId,
      title: title ?? (call ? undefined : 'Continue?'),
      ...about,
    }),
  ];
}

function resumeValueOf(style: unknown, decisions: readonly Decision[]): unknown {
  const answers = decisions.map(({ answer }) => answer);
  if (style === 'decisions') {
    return {
      decisions: answers.map(({ approved, reason }) =>
        approved ? { type: 'approve' } : { type: 'reject', message: reason },
      ),
    };
  }
  if (style === 'inbox') {
    return answers.map(({ approved, reason }) => ({
      type: approved ? 'accept' : reason ? 'response' : 'ignore',
      args: approved ? null : (reason ?? null),
    }));
  }
  const { approved = false, output } = answers[0] ?? {};
  return approved && (style === 'text' ? (object(output).answer ?? output) : (output ?? true));
}

/** The fields of the request that resumes a graph. Undefined if it is to stay at its breakpoint. */
export function resumeFields({ decisions = [], reply }: Turn): Fields | undefined {
  const factsOf = ({ ask }: Decision): Fields =>
    object(object(reply?.native?.langgraph?.asks)[ask.id]);
  const groups = new Map<unknown, Decision[]>();
  for (const decision of decisions.toSorted(
    (a, b) => Number(factsOf(a).index) - Number(factsOf(b).index),
  )) {
    const { id, style } = factsOf(decision);
    if (style === 'breakpoint') return decision.answer.approved ? { input: null } : undefined;
    if (style) groups.set(id, [...(groups.get(id) ?? []), decision]);
  }
  const values = [...groups].map(([id, group]) => [
    id,
    resumeValueOf(group[0] && factsOf(group[0]).style, group),
  ]);
  // By id where there is one: that answers parallel interrupts, and LangGraph.js refuses a bare `false`.
  return {
    command: { resume: groups.has(undefined) ? values[0]?.[1] : Object.fromEntries(values) },
  };
}
