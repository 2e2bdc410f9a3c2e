import {
  CommandError,
  createId,
  extendEngine,
  parseCommand,
  type Command,
  type Engine,
  type Loop,
} from '#core';

const loopLimits = {
  budget: 1000,
  shortestIntervalMs: 100,
  longestIntervalMs: 7 * 24 * 3600 * 1000,
  promptLength: 20_000,
  injected: 20,
  /** The log keeps at least this many iterations, and at most twice as many. */
  keptIterations: 20,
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

/** Lets a session repeat a prompt by itself. Each iteration is an ordinary run. */
export function withLoops(engine: Engine): Engine {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isClosed = false;

  const loopNow = (): Loop | undefined => engine.conversation.info.loop;
  const save = (loop: Loop): void => engine.publish({ type: 'session.updated', info: { loop } });

  function iterate(): void {
    clearTimeout(timer);
    const loop = loopNow();
    // If a run is going, its end schedules the next one.
    if (loop?.state !== 'running' || engine.conversation.run) return;
    save({ ...loop, iterations: loop.iterations + 1, injected: [] });
    const prompt = { id: createId(), text: [loop.prompt, ...loop.injected].join('\n\n') };
    engine.dispatch({ type: 'send', prompt }).catch(() => {
      const current = loopNow();
      if (current?.state === 'running' && !isClosed) save({ ...current, state: 'suspended' });
    });
  }

  function trimLog(): void {
    const { conversation } = engine;
    const kept = 2 * loopLimits.keptIterations;
    if (conversation.run || conversation.messages.length < 2 * kept) return;
    const messages = conversation.messages.slice(-kept);
    engine.publish({ type: 'snapshot', conversation: { ...conversation, messages, shelved: [] } });
  }

  function afterRun(wasStopped: boolean): void {
    const loop = loopNow();
    if (!loop || isClosed) return;
    trimLog();
    if (loop.state === 'killed' || loop.state === 'finished') return;
    if (loop.iterations >= loop.budget) save({ ...loop, state: 'finished' });
    // Stop means stop: the loop must not start spending again a moment later.
    else if (wasStopped) save({ ...loop, state: 'suspended' });
    else {
      clearTimeout(timer);
      timer = setTimeout(iterate, loop.intervalMs);
    }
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
    if (loop.state === 'killed' || loop.state === 'finished') {
      throw new CommandError('closed', `Loop ${loop.number} has ended.`);
    }
    if (command.type === 'loop.inject') {
      checkText(command.text);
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
      save({ ...loop, state: 'running' });
      iterate();
    }
  }

  const stored = loopNow();
  if (stored?.state === 'running') {
    save({ ...stored, state: stored.iterations < stored.budget ? 'suspended' : 'finished' });
  }
  engine.events.subscribe((event) => {
    if (event.type === 'run.ended') afterRun(event.outcome === 'interrupted');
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
