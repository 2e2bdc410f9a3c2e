import { Observable, takeWhile } from 'rxjs';
import {
  describeError,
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

/** What a client that answers approvals holds of the reply. */
interface Seen {
  readonly endedCalls: readonly string[];
  readonly answeredAsks: readonly string[];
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

  /** Ends the current run, if there is one. The approvals that it waits for are denied. */
  async stop(): Promise<void> {
    const { run, asks } = this.conversation;
    if (!run) return;
    const answer = { approved: false, reason: 'The user sent a message instead.' };
    for (const { kind, id: askId } of asks) {
      // Another client may have answered meanwhile.
      if (kind === 'approval')
        await this.#host.dispatch({ type: 'answer', askId, answer }).catch(() => undefined);
    }
    await this.#host.dispatch({ type: 'stop', runId: run.id });
  }

  /**
   * The reply to a message, until it ends or asks for approval, as the AI SDK's responses do.
   * A client that has `seen` it up to an approval gets only the calls that it lacks, and what follows.
   */
  follow(promptId: string | null, seen?: Seen): Observable<AgentEvent> {
    return new Observable<AgentEvent>((subscriber) => {
      const fail = (message: string): void =>
        subscriber.next({ type: 'run.ended', outcome: 'failed', error: { message } });
      const forward = (event: AgentEvent): void => {
        // The client holds the reply under the id that it had at the start.
        subscriber.next(
          event.type === 'message.update' ? { ...event, messageId: undefined } : event,
        );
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
      let stoppedRunId: string | undefined;
      /** The client cannot answer a run that its message is waiting behind, so that run gives way. */
      const clearTheWay = (): void => {
        const { run, asks } = this.conversation;
        if (asks.every(({ kind }) => kind === 'tool') || run?.id === stoppedRunId) return;
        stoppedRunId = run?.id;
        this.stop().catch((error) => fail(describeError(error).message));
      };
      const isOpen = (askId = ''): boolean => !seen?.answeredAsks.includes(askId);
      const isNew = (part: Part): boolean =>
        !seen ||
        (part.type === 'tool' &&
          !seen.endedCalls.includes(part.callId) &&
          isOpen(part.approval?.askId));
      const begin = (): void => {
        const reply = this.replyTo(promptId);
        if (!reply) return clearTheWay();
        // The client matches a resumed stream to its message by this id.
        if (!seen) subscriber.next({ type: 'message.update', messageId: reply.id });
        reply.parts.filter(isNew).flatMap(eventsOfPart).forEach(forward);
        if (reply !== this.conversation.live) return endAs(reply);
        runId = this.conversation.run?.id;
        for (const ask of this.conversation.asks)
          if (isOpen(ask.id)) forward({ type: 'ask.opened', ask });
      };
      const hear = (event: AgentEvent): void => {
        if (event.type === 'queue.removed' && event.promptId === promptId)
          fail('The message was taken off the queue.');
        else if (runId === undefined) begin();
        else if (event.type === 'snapshot') fail('The session moved. Reload it to see the rest.');
        else if (event.runId === runId && !/^(ask\.answered|session\.|patch\.)/.test(event.type))
          forward(event);
      };
      this.#onEvent = (event) => {
        try {
          hear(event);
        } catch (error) {
          fail(describeError(error).message);
        }
      };
      begin();
      return this.#host.status.subscribe(({ connection, problem = 'The session is closed.' }) => {
        if (connection === 'closed') fail(problem);
      });
    }).pipe(takeWhile(({ type }) => type !== 'run.ended', true));
  }
}
