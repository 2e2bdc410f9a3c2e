// Does like work together, once the event loop has read all that is ready. A Stop is then never
// behind the streams' work of the same turn. And a process that decodes one chunk, sends it, and
// turns to the next finds its code gone from the processor's caches each time, because every write
// wakes another process. Unless the daemon is behind, a turn holds a task or two and nothing waits.

/** A batch of this size has most of the gain, and a longer one would hold up its first chunk. */
const chunksPerBatch = 32;

type Task = () => void;

const decoding: Task[] = [];
const sending: Task[] = [];
let isScheduled = false;

async function drain(): Promise<void> {
  while (decoding.length > 0 || sending.length > 0) {
    for (const task of decoding.splice(0, chunksPerBatch)) task();
    // A model's client passes its events on in a microtask.
    await Promise.resolve();
    for (const task of sending.splice(0)) task();
  }
  isScheduled = false;
}

function add(tasks: Task[], task: Task): void {
  tasks.push(task);
  if (!isScheduled) setImmediate(drain);
  isScheduled = true;
}

/** Runs a task at the end of this turn of the event loop. It must not throw. */
export const decodeInTurn = (task: Task): void => add(decoding, task);

/** Like `decodeInTurn`, but right after the batch that is being decoded, if there is one. */
export const sendInTurn = (task: Task): void => add(sending, task);
