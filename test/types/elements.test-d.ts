import { ContextConsumer, ContextProvider } from '@lit/context';
import type { Client } from '@modelcontextprotocol/client';
import { expectTypeOf } from 'expect-type';
import { LitElement } from 'lit';
import type { Answer, Conversation, Session, SessionState } from 'liveturn';
import 'liveturn/define';
import 'liveturn/define/mcp-app';
import {
  AnswerEvent,
  CommandEvent,
  PauseEvent,
  SendEvent,
  SessionController,
  sessionContext,
  StopEvent,
  type AgentChat,
} from 'liveturn/elements';
import { useSession } from 'liveturn/react';

declare const session: Session;
declare const conversation: Conversation;

// An application's own element.
export class TurnCount extends LitElement {
  chat = new SessionController(this, { watch: (state) => [state.conversation.messages] });
  around = new ContextConsumer(this, { context: sessionContext });
}
const own = new TurnCount();
expectTypeOf(own.chat.state).toEqualTypeOf<SessionState | undefined>();
expectTypeOf(own.chat.session).toEqualTypeOf<Session | undefined>();
expectTypeOf(own.around.value).toEqualTypeOf<Session | undefined>();
new ContextProvider(own, { context: sessionContext, initialValue: session });
void own.chat.request(new StopEvent());
// @ts-expect-error The context holds a session.
new ContextProvider(own, { context: sessionContext, initialValue: conversation });
// @ts-expect-error A plain element cannot host a controller.
new SessionController(document.body);

// Every event class is a value, and a listener on any element knows its event.
own.dispatchEvent(new SendEvent('Hello'));
own.dispatchEvent(new CommandEvent({ type: 'regenerate' }));
own.dispatchEvent(new AnswerEvent('ask-1', { approved: true }));
own.addEventListener('lt-send', (event) => expectTypeOf(event).toEqualTypeOf<SendEvent>());
own.addEventListener('lt-pause', (event) => expectTypeOf(event).toEqualTypeOf<PauseEvent>());
document.addEventListener('lt-answer', ({ answer }) =>
  expectTypeOf(answer).toEqualTypeOf<Answer>(),
);
// @ts-expect-error A prompt has text.
new SendEvent();
// @ts-expect-error There is no such command.
new CommandEvent({ type: 'explode' });
// @ts-expect-error A listener cannot rewrite a prompt.
new SendEvent('Hello').text = 'Goodbye';

// Tags give their classes.
const chat = document.createElement('agent-chat');
expectTypeOf(chat).toEqualTypeOf<AgentChat>();
chat.session = session;
document.createElement('chat-transcript').conversation = conversation;
// @ts-expect-error There is no such mode.
chat.thinking = 'loud';

// React's hook gives what `select` picks.
const { state: count } = useSession(session, { select: (state) => state.unsent.length });
expectTypeOf(count).toBeNumber();

// The official MCP client, and its results, fit <mcp-app> as they are.
declare const mcpClient: Client;
const mcpApp = document.createElement('mcp-app');
mcpApp.client = mcpClient;
mcpApp.input = { status: 'open' };
void mcpClient
  .callTool({ name: 'show', arguments: mcpApp.input })
  .then((result) => (mcpApp.result = result));
