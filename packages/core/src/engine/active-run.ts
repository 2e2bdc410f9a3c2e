import { Subscription, defer } from 'rxjs';
import { describeError } from '../errors.js';
import type { Answer, Ask } from '../model/asks.js';
import {
  hasSeen,
  type Cursor,
  type Outcome,
  type Prompt,
  type RunError,
} from '../model/conversation.js';
import type { AgentEvent, EventOf } from '../model/events.js';
import type {
  Decision,
  Diagnostic,
  LiveRunContext,
  LiveRunner,
  PrepareRequest,
  RunRequest,
} from '../model/host.js';
import type { PageOffer } from '../model/page.js';
import { findMessage } from '../reduce/branches.js';
import { defined } from '../reduce/objects.js';
import { isOpenTool } from '../reduce/tools.js';
import { hasContent } from '../reduce/totals.js';
import { explainsSilence } from '../reduce/runs.js';
import { isAgentEvent } from '../schema/check-event.js';
import { abandoned, Claims } from './claims.js';
import type { Log } from './log.js';
import { mergeState } from './merge-state.js';
import { messageOf } from './prompts.js';

export interface RunSetting {
  readonly log: Log;
  readonly runner: LiveRunner;
  readonly prepareRequest?: PrepareRequest;
  readonly takesReplyIds?: boolean;
  readPage(): PageOffer;
  report(diagnostic: Diagnostic): void;
  /** The runner has looked for prompts that steer. */
  onSteerable(): void;
  onEnd(): void;
}

/** The engine's own business. From a runner, these would corrupt the session. */
const hostOnly = /^(snapshot$|queue\.|feedback\.|branch\.|history\.)/;

const noContent: RunError = { code: 'empty', message: 'The agent ended its turn without a reply.' };

/** An answer holds only for just what it was given to, and not for another request that looks alike. */
function isSameAsk(...asks: [Ask, Ask]): boolean {
  const [first, second] = asks.map((ask) =>
    JSON.stringify({ ...ask, claimable: undefined, claimed: undefined }),
  );
  return first === second;
}

/** One run, from its runner's first event to the one `run.ended`, whatever the runner does. */
export class ActiveRun {
  readonly id: string;
  // A failure to store the answer ends the run, which says why.
  readonly claims = new Claims(
    (askId) => void this.answer(askId, abandoned).catch(() => undefined),
  );
  readonly #request: RunRequest;
  readonly #setting: RunSetting;
  readonly #abort = new AbortController();
  readonly #subscription = new Subscription();
  readonly #waiting = new Map<
    string,
    { resolve(answer: Answer): void; reject(why: unknown): void }
  >();
  #runnerCursor: Cursor | null = null;
  #hasOutput = false;
  /** The shared state as the runner knows it, which is without the user's later edits. */
  #runnerState: unknown;
  /** What was answered before the runner was called, in a run that was picked up after a reload. */
  #decisions: readonly Decision[] | undefined;
  /** It was picked up in mid-stream, and the runner has yet to find that stream. */
  #isRejoining = false;
  #hasEnded = false;

  constructor(request: RunRequest, setting: RunSetting) {
    this.id = request.runId;
    this.#request = request;
    this.#runnerState = request.info.state;
    this.#setting = setting;
  }

  /** Calls the runner, but only once the prompt is stored: a crash must not lose a paid request. */
  async start(): Promise<void> {
    const fail = (error: unknown): void => this.end('failed', describeError(error));
    await this.#setting.log.recorded().catch(fail);
    if (this.#hasEnded) return;
    const output = defer(() => this.#setting.runner(this.#liveRequest(), this.#context()));
    this.#subscription.add(
      output.subscribe({
        next: (event) => {
          try {
            this.#receive(event);
          } catch (error) {
            // Left to RxJS, it would be thrown at the whole process.
            fail(error);
          }
        },
        error: fail,
        complete: () => this.#finish(),
      }),
    );
  }

  /** Carries on a run that an earlier page began. If it was waiting, so does its runner. */
  async pickUp(asks: readonly Ask[]): Promise<void> {
    this.#isRejoining = asks.length === 0;
    const decide = async (ask: Ask): Promise<Decision> => ({
      ask,
      answer: await this.#answerTo(ask.id),
    });
    // These reject only when the run has ended, and then nothing starts.
    if (asks.length > 0)
      this.#decisions = await Promise.all(asks.map(decide)).catch(() => undefined);
    await this.start();
  }

  end(outcome: Outcome, error?: RunError): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.claims.releaseAll();
    // With no stream to rejoin, the reply stays as the reload left it.
    const ending = this.#isRejoining
      ? { outcome: 'interrupted' as const, crashed: true }
      : { outcome, error };
    const { log } = this.#setting;
    // What waits would most likely fail too, and may count on the reply that never came.
    if (ending.outcome === 'failed' && log.conversation.queue.length > 0)
      log.publish({ type: 'queue.paused', paused: true });
    log.publish(defined({ type: 'run.ended', runId: this.id, ...ending }));
    const name = outcome === 'interrupted' ? 'AbortError' : 'RunEnded';
    const reason = new DOMException('The run has ended.', name);
    this.#abort.abort(reason);
    for (const waiter of this.#waiting.values()) waiter.reject(reason);
    try {
      this.#subscription.unsubscribe();
    } catch (thrown) {
      this.#setting.report({ ...describeError(thrown), code: 'runner-teardown' });
    }
    this.#setting.onEnd();
  }

  /** Tells the runner a decision, but only once it is stored: a crash must not ask twice. */
  async answer(askId: string, answer: Answer): Promise<void> {
    const { log } = this.#setting;
    const waiter = this.#waiting.get(askId);
    this.claims.release(askId);
    log.publish({ type: 'ask.answered', runId: this.id, askId, answer });
    try {
      await log.recorded();
    } catch (error) {
      this.end('failed', describeError(error));
      throw error;
    }
    waiter?.resolve(answer);
  }

  #finish(): void {
    const { live } = this.#setting.log.conversation;
    const hasReplied = this.#hasOutput || (live && (hasContent(live) || explainsSilence(live)));
    // Finding nothing to rejoin is no failure.
    if (hasReplied || this.#request.trigger === 'resume') this.end('done');
    else this.end('failed', noContent);
  }

  #receive(event: unknown): void {
    const { log, report } = this.#setting;
    if (this.#hasEnded || !isAgentEvent(event, report) || this.#isReplay(event)) return;
    if (hostOnly.test(event.type)) {
      report({
        code: 'unexpected-event',
        message: `Skipped ${event.type}, which only a host sends.`,
      });
    } else if (event.type === 'run.ended') {
      if (event.outcome === 'done') this.#finish();
      else this.end(event.outcome, event.error);
    } else if (event.type !== 'run.started') {
      this.#isRejoining = false;
      // A message that cuts in settles what the run has said so far.
      if (event.type === 'message.added' && log.conversation.live) {
        this.#hasOutput ||= hasContent(log.conversation.live);
      }
      if (event.type === 'session.updated' && event.info.state !== undefined)
        this.#mergeState(event);
      else this.#publish(event);
    }
  }

  /** The user's edits outlast the runner's state. Where they clash, the reply says what was left out. */
  #mergeState(event: EventOf<'session.updated'>): void {
    const paths: string[] = [];
    const current = this.#setting.log.conversation.info.state;
    const state = mergeState(this.#runnerState, current, event.info.state, (path) =>
      paths.push(path),
    );
    this.#runnerState = event.info.state;
    this.#publish({ ...event, info: { ...event.info, state } });
    const known = this.#setting.log.conversation.live?.parts ?? [];
    const detail = paths.join('\n');
    // A state that streams clashes again with each piece.
    if (!detail || known.some((part) => part.type === 'notice' && part.detail === detail)) return;
    const text = 'You and the agent changed the same thing. Your edit was kept.';
    this.#publish({ type: 'notice', level: 'warning', topic: 'state-conflict', text, detail });
  }

  #publish(event: AgentEvent): void {
    const own = Object.assign({}, event, { runId: this.id });
    if (own.type === 'ask.opened' && own.ask.kind === 'tool') {
      Object.assign(own, { ask: { ...own.ask, claimable: true } });
    } else if (own.type === 'message.update' && own.messageId && !this.#setting.takesReplyIds) {
      Object.assign(own, { messageId: undefined });
    }
    this.#setting.log.publish(own);
  }

  /** A backend that numbers its events may repeat some after a reconnect. */
  #isReplay({ epoch = 0, seq }: AgentEvent): boolean {
    if (seq === undefined) return false;
    if (hasSeen(this.#runnerCursor, { epoch, seq })) return true;
    this.#runnerCursor = { epoch, seq };
    return false;
  }

  #answerTo(askId: string): Promise<Answer> {
    return new Promise((resolve, reject) => this.#waiting.set(askId, { resolve, reject }));
  }

  #ask(ask: Ask): Promise<Answer> {
    const answered = new Promise<Answer>((resolve, reject) => {
      const event = { type: 'ask.opened', ask };
      if (this.#hasEnded) return reject(this.#abort.signal.reason);
      if (!isAgentEvent(event, ({ message }) => reject(new TypeError(message)))) return;
      // A runner that starts over after a reload asks again what the user has just answered.
      const known = this.#decisions?.find((decision) => isSameAsk(decision.ask, ask));
      this.#decisions = this.#decisions?.filter((decision) => decision !== known);
      if (!known) this.#waiting.set(ask.id, { resolve, reject });
      this.#publish(event);
      if (!known) return;
      this.#publish({ type: 'ask.answered', askId: ask.id, answer: known.answer });
      resolve(known.answer);
    });
    // A runner that opened several asks may be waiting on only one of them when the run ends.
    answered.catch(() => undefined);
    return answered;
  }

  /** One event takes a prompt off the queue and adds it, so no crash can lose it or repeat it. */
  #takeSteering(): Prompt[] {
    const taken: Prompt[] = [];
    // A listener may stop the run or change the queue as it hears of each one.
    while (!this.#hasEnded) {
      const { conversation } = this.#setting.log;
      const { queue, asks, live } = conversation;
      // An edit starts another branch, and a message that cuts in would end an open call.
      const prompt = queue.find(
        ({ id, steer, held, replaces }) =>
          steer && !held && replaces === undefined && !findMessage(conversation, id),
      );
      if (!prompt || asks.length > 0) break;
      if (live?.parts.some((part) => part.type === 'tool' && isOpenTool(part))) break;
      taken.push(prompt);
      this.#receive({ type: 'message.added', message: messageOf(prompt, conversation) });
    }
    this.#setting.onSteerable();
    return taken;
  }

  /** The page may change between the requests of one run, as when its own tool has changed it. */
  #liveRequest(): RunRequest {
    const { readPage } = this.#setting;
    return {
      ...this.#request,
      ...(this.#decisions && { decisions: this.#decisions }),
      get context() {
        return readPage().context;
      },
      get tools() {
        return readPage().tools;
      },
    };
  }

  #context(): LiveRunContext {
    const { log, report, prepareRequest } = this.#setting;
    const { signal } = this.#abort;
    return {
      signal,
      report,
      prepareRequest,
      ask: (ask) => this.#ask(ask),
      takeSteering: () => this.#takeSteering(),
      takeState: () => (this.#runnerState = log.conversation.info.state),
      reply: () => (this.#hasEnded ? null : log.conversation.live),
      recorded: async () => {
        await log.recorded();
        signal.throwIfAborted();
      },
    };
  }
}
