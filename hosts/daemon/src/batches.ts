// Does like work together. A process that decodes one chunk, sends it, and turns to the next finds
// its code gone from the processor's caches each time, because every write wakes another process.
// When few streams are ready a batch holds one task, and so nothing waits unless the daemon is behind.

/** After this many chunks the sockets are read again, so that a Stop need not wait for all streams. */
const chunksPerTurn = 64;

type Task = () => void;

const decoding: Task[] = [];
const sending: Task[] = [];
let isScheduled = false;

function schedule(): void {
  if (isScheduled) return;
  isScheduled = true;
  // Two immediates, because the promises that the first one settles must run before the second.
  setImmediate(() => {
    for (const task of decoding.splice(0, chunksPerTurn)) task();
  });
  setImmediate(() => {
    isScheduled = false;
    for (const task of sending.splice(0)) task();
    if (decoding.length > 0) schedule();
  });
}

/** Runs a task once the ready sockets have been read, oldest first. It must not throw. */
export function decodeInTurn(task: Task): void {
  decoding.push(task);
  schedule();
}

/** Runs a task at the end of this turn of the event loop, after the decoding. It must not throw. */
export function sendInTurn(task: Task): void {
  sending.push(task);
  schedule();
}
