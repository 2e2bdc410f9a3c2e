import {
  CommandError,
  createSession,
  type Command,
  type Loop,
  type Session,
  type SessionDirectory,
  type SessionSummary,
} from '#core';
import { SessionIndex } from '#hub';

export type LoopSummary = SessionSummary & { readonly loop: Loop };

/** The host's background loops. Each is a session of its own that no pane shows. */
export class Loops {
  readonly #directory: SessionDirectory;
  readonly #list: SessionIndex;
  readonly #asking = new Map<string, Session>();

  constructor(directory: SessionDirectory, onChange: () => void) {
    this.#directory = directory;
    this.#list = new SessionIndex(directory, { loops: true, limit: 1000 }, () => {
      this.#followApprovals();
      onChange();
    });
  }

  get all(): readonly LoopSummary[] {
    return (this.#list.items as LoopSummary[]).toSorted((a, b) => a.loop.number - b.loop.number);
  }

  load(): Promise<void> {
    return this.#list.load();
  }

  /** The session of a loop that waits for the user, to answer it through. */
  asking({ id }: LoopSummary): Session | undefined {
    return this.#asking.get(id);
  }

  /** Finds a loop by the number that the user typed. With one loop, none need be typed. */
  named(text: string): LoopSummary {
    const { all } = this;
    const number = Number(text.replace(/^(#|loop-)/i, ''));
    const found =
      text === '' && all.length === 1 ? all[0] : all.find(({ loop }) => loop.number === number);
    if (found) return found;
    throw new Error(
      `${text ? `There is no loop ${text}.` : 'Give the number of a loop.'} /loops lists them.`,
    );
  }

  open({ id }: Pick<SessionSummary, 'id'>): Session {
    return createSession({ id, host: this.#directory.open(id) });
  }

  async dispatch({ id }: Pick<SessionSummary, 'id'>, command: Command): Promise<void> {
    const host = this.#directory.open(id);
    await host.dispatch(command).finally(() => host.close());
  }

  /** Returns the new loop's number. */
  async start(
    agent: string,
    loop: Pick<Loop, 'prompt' | 'intervalMs' | 'budget'>,
  ): Promise<number> {
    for (let number = (this.all.at(-1)?.loop.number ?? 0) + 1; ; number++) {
      const session = await this.#directory.create({
        id: `loop-${number}`,
        agent,
        title: `Loop ${number}`,
      });
      if (session.loop || session.agent?.toLowerCase() !== agent.toLowerCase()) continue;
      try {
        await this.dispatch(session, { type: 'loop.start', number, ...loop });
        return number;
      } catch (error) {
        // Another tab took this number first.
        if (error instanceof CommandError && error.code === 'busy') continue;
        await this.#directory.remove(session.id);
        throw error;
      }
    }
  }

  #followApprovals(): void {
    const waiting = this.all.filter(({ activity }) => activity === 'waiting');
    for (const [id, session] of this.#asking) {
      if (waiting.some((loop) => loop.id === id)) continue;
      session.close();
      this.#asking.delete(id);
    }
    for (const loop of waiting)
      if (!this.#asking.has(loop.id)) this.#asking.set(loop.id, this.open(loop));
  }
}
