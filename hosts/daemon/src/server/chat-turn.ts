import { Observable, takeWhile } from 'rxjs';
import {
  emptyConversation,
  reduceConversation,
  type AgentEvent,
  type Conversation,
  type Host,
  type Message,
  type Part,
} from '#core';

function eventsOfPart(part: Part): AgentEvent[] {
  switch (part.type) {
    case 'step':
      return [{ type: 'message.start' }];
    case 'text':
    case 'thinking': {
      const delta = {
        type: 'message.delta',
        kind: part.type,
        delta: part.text,
        partId: part.ref,
      } as const;
      return part.streaming ? [delta] : [delta, { type: 'part.end', partId: part.ref }];
    }
    case 'tool': {
      const { callId, name, state, input, inputText = '', output, error } = part;
      const events: AgentEvent[] = [{ type: 'tool.start', callId, name }];
      if (state === 'input-streaming')
        return [...events, { type: 'tool.input', callId, delta: inputText }];
      events.push({ type: 'tool.ready', callId, input });
      if (state === 'running' || state === 'awaiting-approval') return events;
      return [...events, { type: 'tool.end', callId, state, output, error }];
    }
    default:
      return [part];
  }
}

/** Follows a session on behalf of a client that knows only requests and their responses. */
export class ChatTurn {
  conversation: Conversation = emptyConversation;
  readonly #host: Host;
  #onEvent: ((event: AgentEvent) => void) | undefined;

  constructor(host: Host) {
    this.#host = host;
    host.events.subscribe((event) => {
      this.conversation = reduceConversation(this.conversation, event);
      this.#onEvent?.(event);
    });
  }

  /** The reply to a message on the branch that is shown, live or settled. */
  replyTo(promptId: string | null): Message | undefined {
    const { live, messages } = this.conversation;
    return [...messages, ...(live ? [live] : [])].findLast(
      ({ parentId, role }) => parentId === promptId && role === 'assistant',
    );
  }

  /**
   * The reply to a message, until it ends or asks for approval, as the AI SDK's responses do.
   * A client that has seen the reply so far passes `fromNow`.
   */
  follow(promptId: string | null, { fromNow = false } = {}): Observable<AgentEvent> {
    return new Observable<AgentEvent>((subscriber) => {
      const fail = (message: string): void =>
        subscriber.next({ type: 'run.ended', outcome: 'failed', error: { message } });
      const forward = (event: AgentEvent): void => {
        subscriber.next(event);
        if (event.type !== 'ask.opened') return;
        // The protocol has no place for a sub-agent's approval, so the response stays open for it.
        const isOwn = this.conversation.live?.parts.some(
          (part) => part.type === 'tool' && part.callId === event.ask.callId,
        );
        if (isOwn) subscriber.next({ type: 'run.ended', outcome: 'done' });
      };
      const endAs = ({ outcome = 'done', error }: Message): void =>
        subscriber.next({ type: 'run.ended', outcome, error });
      let runId: string | undefined;
      const begin = (): void => {
        const reply = this.replyTo(promptId);
        if (!reply) return;
        if (!fromNow) reply.parts.flatMap(eventsOfPart).forEach(forward);
        if (reply !== this.conversation.live) return endAs(reply);
        runId = this.conversation.run?.id;
        if (!fromNow)
          for (const ask of this.conversation.asks) forward({ type: 'ask.opened', ask });
      };
      this.#onEvent = (event) => {
        if (event.type === 'queue.removed' && event.promptId === promptId)
          fail('The message was taken off the queue.');
        else if (runId === undefined) begin();
        else if (event.type === 'snapshot') fail('The session moved. Reload it to see the rest.');
        else if (event.runId === runId && !/^(ask\.answered|session\.|patch\.)/.test(event.type))
          forward(event);
      };
      begin();
      return this.#host.status.subscribe(({ connection, problem = 'The session is closed.' }) => {
        if (connection === 'closed') fail(problem);
      });
    }).pipe(takeWhile(({ type }) => type !== 'run.ended', true));
  }
}
