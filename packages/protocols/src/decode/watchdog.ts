export interface Watchdog {
  /** Starts the wait afresh. */
  expectWithin(milliseconds: number): void;
  stop(): void;
}

/** Timers stand still while a computer sleeps, so the deadline is checked against the clock. */
const checkInterval = 1000;

/** Calls back when a deadline passes. Moving the deadline is cheap enough to do for every chunk. */
export function createWatchdog(onTimeout: () => void): Watchdog {
  let deadline = Infinity;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const schedule = (): void => {
    timer = setTimeout(check, Math.min(deadline - Date.now(), checkInterval));
  };
  const check = (): void => {
    if (Date.now() < deadline) return schedule();
    // After the page was busy or frozen, data that is already waiting gets its turn first.
    timer = setTimeout(() => (Date.now() < deadline ? schedule() : onTimeout()), 20);
  };
  return {
    expectWithin(milliseconds) {
      deadline = Date.now() + milliseconds;
      if (timer === undefined) schedule();
    },
    stop: () => clearTimeout(timer),
  };
}
