import type Anthropic from '@anthropic-ai/sdk';
import { expectTypeOf } from 'expect-type';
import type { AgentEvent, Message, Runner } from 'liveturn';
import { decode, httpRunner, toAnthropicMessages, toChatMessages } from 'liveturn/sources';
import type OpenAI from 'openai';
import type { Observable } from 'rxjs';

declare const response: Response;
declare const messages: Message[];

expectTypeOf(decode(fetch('/api/chat'))).toEqualTypeOf<Observable<AgentEvent>>();
expectTypeOf(httpRunner('/api/chat')).toEqualTypeOf<Runner>();
decode(response, { format: 'anthropic' });
// @ts-expect-error There is no such format.
decode(response, { format: 'antropic' });
// @ts-expect-error There is no such backend.
httpRunner({ url: '/api/chat', backend: 'soap' });

// A function as `format` gives one event, several or none. Its author may name the frames' type.
decode(response, {
  format(data, eventName) {
    expectTypeOf(eventName).toEqualTypeOf<string | undefined>();
    if (eventName === 'token') return { type: 'message.delta', kind: 'text', delta: data.text };
    if (eventName === 'bye') return [{ type: 'run.ended', outcome: 'done' }];
  },
});
httpRunner({
  url: '/api/chat',
  format: (frame: { say: string }) => ({ type: 'message.delta', kind: 'text', delta: frame.say }),
});
// @ts-expect-error A delta has a kind.
decode(response, { format: () => ({ type: 'message.delta', delta: 'Hello' }) });
// @ts-expect-error It must not be async.
decode(response, { format: async () => undefined });

decode(response, { framing: 'ndjson', cumulative: true, padding: 'keep' });
// @ts-expect-error There is no such framing.
decode(response, { framing: 'xml' });

// The official SDKs take converted history as it is.
expectTypeOf(toChatMessages(messages)).toExtend<OpenAI.ChatCompletionMessageParam[]>();
expectTypeOf(toAnthropicMessages(messages)).toExtend<Anthropic.MessageParam[]>();
