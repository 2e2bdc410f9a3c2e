import type { Answer, Ask, Message, RunRequest } from '#core';
import { toAgUiMessages } from './formats/ag-ui/history.js';
import { toChatMessages } from './formats/openai-chat/history.js';
import { textOf } from './history/steps.js';
import { toUiMessage, toUiMessages, uiMessageId } from './formats/ai-sdk/history.js';
import { object, type Fields } from './json.js';

/** A tool that runs in the page, as the model is told of it. */
export interface ToolDefinition {
  readonly name: string;
  readonly description?: string;
  /** A JSON Schema of its input. */
  readonly parameters?: object;
}

export interface Decision {
  readonly ask: Ask;
  readonly answer: Answer;
}

/** All that one request is made from. */
export interface Turn {
  readonly request: RunRequest;
  /** AG-UI counts each request as a run of its own. */
  readonly runId: string;
  readonly tools: readonly ToolDefinition[];
  readonly state: unknown;
  /** In a follow-up: the reply so far, and what was decided about it. */
  readonly reply?: Message | null;
  readonly decisions?: readonly Decision[];
}

function aiSdkFields({ request, reply }: Turn): Fields {
  const { sessionId: id, trigger, replaces } = request;
  const subject = reply ?? replaces;
  return {
    id,
    trigger: trigger === 'regenerate' && !reply ? 'regenerate-message' : 'submit-message',
    messageId: subject && uiMessageId(subject),
  };
}

function resumeEntry({ ask, answer }: Decision): Fields {
  const { approved, reason, output } = answer;
  const schema = object(ask.native?.['ag-ui']?.responseSchema);
  // A refusal is an answer only to a question that asks for one.
  const isAnswer = approved || 'approved' in object(schema.properties);
  if (!isAnswer) return { interruptId: ask.id, status: 'cancelled' };
  return { interruptId: ask.id, status: 'resolved', payload: output ?? { approved, reason } };
}

function agUiFields({ request, runId, tools, state, decisions = [] }: Turn): Fields {
  const resume = decisions.filter(({ ask }) => ask.kind === 'approval').map(resumeEntry);
  return {
    threadId: request.sessionId,
    runId,
    state: state ?? {},
    tools: tools.map((tool) => ({ description: '', parameters: {}, ...tool })),
    context: [],
    forwardedProps: {},
    resume: resume.length > 0 ? resume : undefined,
  };
}

/** What a message says, as the `content` of Chat Completions: a string unless it has an image. */
function contentOf(message: Message): unknown {
  return message.role === 'user' ? (toChatMessages([message])[0]?.content ?? '') : textOf(message);
}

function promptFields({ request }: Turn): Fields {
  const last = request.messages.findLast(({ role }) => role === 'user');
  const content = last && contentOf(last);
  const prompt = typeof content === 'string' ? content : last && textOf(last);
  return { prompt, message: prompt };
}

/** The request bodies, by the kind of backend that expects each. */
export const bodies = {
  'ai-sdk': (turn: Turn): Fields => ({
    ...aiSdkFields(turn),
    messages: toUiMessages(turn.request.messages, turn.reply),
  }),

  'ag-ui': (turn: Turn): Fields => ({
    ...agUiFields(turn),
    protocolVersion: '1.0',
    messages: toAgUiMessages(turn.request.messages, turn.reply),
  }),

  openai: ({ request, reply, tools }: Turn): Fields => ({
    model: request.info.model,
    messages: toChatMessages(reply ? [...request.messages, reply] : request.messages),
    tools:
      tools.length > 0 ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
    stream: true,
    stream_options: { include_usage: true },
  }),

  plain: (turn: Turn): Fields => ({
    ...promptFields(turn),
    messages: turn.request.messages
      .map((message) => ({ role: message.role, content: contentOf(message) }))
      .filter(({ content }) => content !== ''),
  }),

  /** All of the above at once. Each kind of backend finds its own fields, and ignores the rest. */
  auto: (turn: Turn): Fields => ({
    ...aiSdkFields(turn),
    ...agUiFields(turn),
    ...promptFields(turn),
    model: turn.request.info.model,
    stream: true,
    messages: turn.request.messages.flatMap((message) => {
      const uiMessage = toUiMessage(message);
      return uiMessage ? { ...uiMessage, content: contentOf(message) } : [];
    }),
  }),
};

export type Backend = keyof typeof bodies;
