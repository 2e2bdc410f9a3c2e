// Does like work together. A process that decodes one chunk, sends it, and turns to the next finds
// its code gone from the processor's caches each time, because every write wakes another process.
// When few streams are ready a batch holds one task, and so nothing waits unless the daemon is behind.

/** A batch of this size has most of the gain, and a longer one would hold up its first task. */
const mostTasks = 32;

class Batch {
  #tasks: (() => void)[] = [];

  /** Runs a task within this turn of the event loop, once what is ready has been read. It must not throw. */
  add(task: () => void): void {
    if (this.#tasks.push(task) >= mostTasks) this.run();
    else schedule();
  }

  run(): void {
    const tasks = this.#tasks;
    this.#tasks = [];
    for (const task of tasks) task();
  }
}

/** Chunks from models. */
export const decoding = new Batch();
/** Deltas to clients. It runs second, so that it takes what `decoding` has just made. */
export const sending = new Batch();

let isScheduled = false;

function schedule(): void {
  if (isScheduled) return;
  isScheduled = true;
  // Two immediates, because the promises that the first one settles must run before the second.
  setImmediate(() => decoding.run());
  setImmediate(() => {
    isScheduled = false;
    decoding.run();
    sending.run();
  });
}
