// Loops: a layer over an engine, whose whole state is `info.loop`.
import {
  CommandError,
  createId,
  describeError,
  extendEngine,
  loopAfterRestart,
  parseCommand,
  type Command,
  type Engine,
  type EventOf,
  type Loop,
  type Message,
} from '#core';

const loopLimits = {
  budget: 1000,
  shortestIntervalMs: 100,
  longestIntervalMs: 7 * 24 * 3600 * 1000,
  promptLength: 20_000,
  injected: 20,
  /** After so many failed iterations in a row, the loop waits for the user. */
  failures: 3,
};

function refuseUnless(isFine: boolean, message: string): void {
  if (!isFine) throw new CommandError('limit', message);
}

function checkText(text: string): void {
  const { promptLength } = loopLimits;
  refuseUnless(
    text.trim() !== '' && text.length <= promptLength,
    `A loop's message needs 1 to ${promptLength} characters.`,
  );
}

const hasEnded = ({ state }: Loop): boolean => state === 'killed' || state === 'finished';

const healthy = ({ problem, failures, ...loop }: Loop): Loop => loop;

/** Why an iteration did not do its work, if it failed or reached a limit. */
function faultOf({ outcome, error }: EventOf<'run.ended'>, reply?: Message): string | undefined {
  if (outcome === 'failed') return error?.message.slice(0, 500) || 'No reason was given.';
  const last = reply?.parts.at(-1);
  // The offer to continue is left out, since the next iteration does that.
  if (last?.type === 'notice' && last.topic === 'iteration-limit')
    return last.text.split(/(?<=\.) /)[0];
  return undefined;
}

/** Lets a session repeat a prompt by itself. Each iteration is an ordinary run. */
export function withLoops(engine: Engine): Engine {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isClosed = false;

  const loopNow = (): Loop | undefined => engine.conversation.info.loop;
  const save = (loop: Loop): void => engine.publish({ type: 'session.updated', info: { loop } });

  function iterate(): void {
    clearTimeout(timer);
    const loop = loopNow();
    const { run, queue } = engine.conversation;
    // If a run is going, its end schedules the next one.
    if (loop?.state !== 'running' || run) return;
    if (loop.iterations >= loop.budget) return save({ ...loop, state: 'finished' });
    if (queue.length > 0) {
      const problem = "Messages are waiting in the queue of the loop's session.";
      return save({ ...loop, state: 'suspended', problem });
    }
    save({ ...loop, iterations: loop.iterations + 1, injected: [] });
    const prompt = { id: createId(), text: [loop.prompt, ...loop.injected].join('\n\n') };
    engine.dispatch({ type: 'send', prompt }).catch((error: unknown) => {
      const current = loopNow();
      if (current?.state === 'running' && !isClosed)
        save({ ...current, state: 'suspended', problem: describeError(error).message });
    });
  }

  function afterRun(ending: EventOf<'run.ended'>): void {
    const before = loopNow();
    if (!before || hasEnded(before) || isClosed) return;
    const cause = faultOf(ending, engine.conversation.messages.at(-1));
    const failures = cause ? (before.failures ?? 0) + 1 : 0;
    const what =
      failures > 1 ? `The last ${failures} iterations` : `Iteration ${before.iterations}`;
    const loop = cause
      ? { ...before, failures, problem: `${what} failed: ${cause}` }
      : healthy(before);
    // Stop means stop: the loop must not start spending again a moment later.
    const mustWait = ending.outcome === 'interrupted' || failures >= loopLimits.failures;
    const isSpent = loop.iterations >= loop.budget;
    save({ ...loop, state: isSpent ? 'finished' : mustWait ? 'suspended' : loop.state });
    clearTimeout(timer);
    if (loopNow()?.state === 'running') timer = setTimeout(iterate, loop.intervalMs);
  }

  function start({
    number,
    prompt,
    intervalMs,
    budget,
  }: Extract<Command, { type: 'loop.start' }>): void {
    if (loopNow()) throw new CommandError('busy', 'This session has a loop already.');
    checkText(prompt);
    refuseUnless(
      budget >= 1 && budget <= loopLimits.budget,
      `A loop runs 1 to ${loopLimits.budget} times.`,
    );
    refuseUnless(
      intervalMs >= loopLimits.shortestIntervalMs && intervalMs <= loopLimits.longestIntervalMs,
      'The interval of a loop is 0.1 seconds to 7 days.',
    );
    save({ number, prompt, intervalMs, budget, iterations: 0, state: 'running', injected: [] });
    iterate();
  }

  async function control(
    command: Extract<Command, { type: 'loop.control' | 'loop.inject' }>,
  ): Promise<void> {
    const loop = loopNow();
    if (!loop) throw new CommandError('not-found', 'This session has no loop.');
    // Killing a loop that finished badly is how the user says that they have seen it.
    const isKill = command.type === 'loop.control' && command.action === 'kill';
    if (isKill && loop.state === 'finished' && loop.problem)
      return save({ ...loop, state: 'killed' });
    if (hasEnded(loop)) {
      throw new CommandError('closed', `Loop ${loop.number} has ended.`);
    }
    if (command.type === 'loop.inject') {
      checkText(command.text);
      refuseUnless(
        loop.iterations < loop.budget,
        `Not added: loop ${loop.number} is in its last iteration, so no other will read it.`,
      );
      refuseUnless(
        loop.injected.length < loopLimits.injected,
        `At most ${loopLimits.injected} messages can wait for an iteration.`,
      );
      save({ ...loop, injected: [...loop.injected, command.text] });
    } else if (command.action === 'kill') {
      save({ ...loop, state: 'killed' });
      await engine.dispatch({ type: 'stop' });
    } else if (command.action === 'suspend') {
      save({ ...loop, state: 'suspended' });
    } else if (loop.state === 'suspended') {
      save({ ...healthy(loop), state: 'running' });
      iterate();
    }
  }

  const stored = loopNow();
  const restarted = stored && loopAfterRestart(stored);
  if (restarted && restarted !== stored) save(restarted);
  engine.events.subscribe((event) => {
    if (event.type === 'run.ended') afterRun(event);
  });

  return extendEngine(engine, {
    async dispatch(unchecked) {
      const command = parseCommand(unchecked);
      if (command.type === 'loop.start') start(command);
      else if (command.type === 'loop.control' || command.type === 'loop.inject')
        await control(command);
      else return engine.dispatch(command);
      return engine.recorded();
    },
    close() {
      isClosed = true;
      clearTimeout(timer);
      engine.close();
    },
  });
}
