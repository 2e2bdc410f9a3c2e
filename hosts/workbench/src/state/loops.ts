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
  readonly #onChange: () => void;
  readonly #sessions = new Map<string, Session>();
  /** The id of the loop that each open `/watch` or `/log` shows. */
  readonly #watches = new Set<{ id: string }>();

  constructor(directory: SessionDirectory, onChange: () => void) {
    this.#directory = directory;
    this.#onChange = onChange;
    this.#list = new SessionIndex(directory, { loops: true, limit: 1000 }, () => this.#follow());
  }

  get all(): readonly LoopSummary[] {
    return (this.#list.items as LoopSummary[]).toSorted((a, b) => a.loop.number - b.loop.number);
  }

  load(): Promise<void> {
    return this.#list.load();
  }

  /** The session of a loop that runs, waits for the user or is watched. Its cards answer through it. */
  sessionOf({ id }: LoopSummary): Session | undefined {
    return this.#sessions.get(id);
  }

  /** Holds a loop's session open until `release`. It is the bar's own, so Review finds the card there. */
  watch({ id }: LoopSummary): { session: Session | undefined; release(): void } {
    const watch = { id };
    this.#watches.add(watch);
    this.#follow();
    const release = (): void => {
      this.#watches.delete(watch);
      this.#follow();
    };
    return { session: this.#sessions.get(id), release };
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

  #follow(): void {
    const watched = [...this.#watches].map(({ id }) => id);
    const active = this.all.filter(
      ({ activity, loop }) => activity !== 'idle' || loop.state === 'running',
    );
    const wanted = new Set([...watched, ...active.map(({ id }) => id)]);
    for (const [id, session] of this.#sessions) {
      if (wanted.delete(id)) continue;
      session.close();
      this.#sessions.delete(id);
    }
    for (const id of wanted)
      this.#sessions.set(id, createSession({ id, host: this.#directory.open(id) }));
    this.#onChange();
  }
}
