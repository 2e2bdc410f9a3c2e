// Ends a subscription when its access is revoked, for sockets, event streams and chats alike.
import { BehaviorSubject, Subject } from 'rxjs';
import {
  describeError,
  type AgentEvent,
  type Command,
  type Diagnostic,
  type HostStatus,
} from '#core';
import type { ResumableHost } from '#agent';

/** How long one check holds for the output of a run. */
const trustMs = 1000;

/** These hold a history or begin a turn, so each waits for a check of its own. */
const isOpening = ({ type }: AgentEvent): boolean =>
  type === 'snapshot' || type === 'message.added' || type === 'queue.put' || type === 'run.started';

/**
 * A host that passes on nothing without a recent `check`, and closes with the reason when one
 * rejects. Its events are not replayed, so subscribe before yielding.
 */
export class GuardedHost implements ResumableHost {
  readonly events = new Subject<AgentEvent>();
  readonly diagnostics = new Subject<Diagnostic>();
  readonly status = new BehaviorSubject<HostStatus>({ connection: 'connecting', capabilities: {} });
  readonly #host: ResumableHost;
  readonly #check: () => Promise<void>;
  readonly #idleChecks: NodeJS.Timeout;
  #checkedAt = -Infinity;
  #isClosed = false;
  /** What waits, in order, while a check is under way. */
  #held: (() => void)[] | undefined;

  constructor(host: ResumableHost, check: () => Promise<void>, idleMs: number) {
    this.#host = host;
    this.#check = check;
    this.#idleChecks = setInterval(() => this.#recheck(), idleMs).unref();
    host.status.subscribe((status) =>
      this.#pass(() => {
        if (status.connection === 'closed') this.close(status.problem);
        else if (!this.#isClosed) this.status.next(status);
      }),
    );
    host.diagnostics.subscribe((diagnostic) => this.#pass(() => this.diagnostics.next(diagnostic)));
    host.events.subscribe((event) => {
      if (isOpening(event)) this.#recheck();
      this.#pass(() => this.events.next(event));
    });
  }

  async dispatch(command: Command, commandId?: string): Promise<void> {
    await this.#host.dispatch(command, commandId);
    // A client expects a command's events before its acknowledgement.
    await new Promise<void>((resolve) => (this.#held ? this.#held.push(resolve) : resolve()));
  }

  close(problem?: string): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    clearInterval(this.#idleChecks);
    this.status.next({ connection: 'closed', capabilities: {}, ...(problem && { problem }) });
    this.status.complete();
    this.events.complete();
    this.diagnostics.complete();
    this.#host.close();
  }

  #pass(step: () => void): void {
    if (this.#isClosed) return;
    if (performance.now() - this.#checkedAt > trustMs) this.#recheck();
    if (this.#held) this.#held.push(step);
    else step();
  }

  #recheck(): void {
    if (this.#held) return;
    const held: (() => void)[] = (this.#held = []);
    void this.#check()
      .catch((error: unknown) => this.close(describeError(error).message))
      .then(() => {
        this.#checkedAt = performance.now();
        // After a refusal the subjects are complete, and these steps reach nobody.
        for (const step of held) step();
        this.#held = undefined;
      });
  }
}
