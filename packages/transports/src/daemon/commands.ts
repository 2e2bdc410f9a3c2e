// Sends one session's commands to a daemon. A small one is a frame. A large one, such as a prompt
// with an image, is posted over HTTP, so that the socket stays free for heartbeats and for Stop.
import {
  CommandError,
  createId,
  type AgentEvent,
  type Attachment,
  type Command,
  type HostStatus,
  type Prompt,
} from '#core';
import { isRepeatable, type Acknowledgement, type Connection } from '../connection/connection.js';
import type { DaemonAddress } from './address.js';
import type { ClientFrame } from './frames.js';
import { sessionPath, upload } from './transfers.js';

const longestFrameBytes = 64 * 1024;
/** The daemon's limit on a frame or a body, less room for the envelope. */
const longestCommandBytes = 32 * 1024 * 1024 - 1024;

/** An upload that is quicker than this shows no progress, which would only flash. */
const unnoticedMs = 300;

/** These shape the next request, so they keep their order. No other command waits for an upload. */
const ordered =
  /^(send|regenerate|state\.set|session\.update|setting\.choose|branch\.select|queue\.resume)$/;

const stopped = { code: 'stopped', message: 'It was stopped before it had been sent.' };

const encode = (value: unknown): Uint8Array<ArrayBuffer> =>
  new TextEncoder().encode(JSON.stringify(value));

/** What a sender needs of the client and of its session. */
export interface SenderSetting {
  readonly address: DaemonAddress;
  readonly connection: Connection;
  readonly sessionId: string;
  send(frame: ClientFrame): void;
  /** Calls back once the socket has brought all that the daemon has written to it so far. */
  afterFrames(callback: () => void): void;
  /** The epoch that the page has seen. */
  epoch(): number;
  /** Makes the session, if the page was to and has yet to hear that it has. */
  ensureSession(): Promise<unknown>;
  onUpload(upload: HostStatus['upload']): void;
}

export class CommandSender {
  readonly #setting: SenderSetting;
  /** Settles when all the ordered commands so far have been answered. */
  #answered: Promise<unknown> = Promise.resolve();
  /** How many ordered commands are being posted, or are waiting for their turn. */
  #held = 0;
  /** The ids of the prompts among those, by the ids of their commands. */
  readonly #heldPrompts = new Map<string, string>();
  /** Prompts that were stopped on their way, and may arrive all the same. */
  readonly #stopped = new Set<string>();
  /** The files of posted prompts, until the daemon has made messages of them. */
  readonly #ownFiles = new Map<string, Prompt['files']>();

  constructor(setting: SenderSetting) {
    this.#setting = setting;
  }

  dispatch(command: Command): Promise<void> {
    const { length } = encode(command);
    if (length > longestCommandBytes)
      throw new CommandError('limit', 'A command can be at most 32 MB.');
    if (command.type === 'stop' && command.runId === undefined) this.#stopPrompts();
    if (command.type === 'send') this.#stopped.delete(command.prompt.id);
    const id = createId();
    const isLarge = length > longestFrameBytes;
    const deliver = (): Promise<void> =>
      isLarge ? this.#post(id, command) : this.#frame(id, command);
    if (!ordered.test(command.type)) return deliver();
    const result = isLarge || this.#held > 0 ? this.#inTurn(id, command, deliver) : deliver();
    this.#answered = Promise.allSettled([this.#answered, result]).then(() => undefined);
    return result;
  }

  /** Hears each event, and gives it back with this page's own images, which it need not fetch again. */
  receive(event: AgentEvent): AgentEvent {
    if (event.type === 'queue.removed') this.#ownFiles.delete(event.promptId);
    if (event.type === 'snapshot')
      for (const { id } of event.conversation.messages) this.#ownFiles.delete(id);
    if (event.type !== 'message.added') return event;
    const { id, parts } = event.message;
    // If this fails too, the run is in view and can be stopped again.
    if (this.#stopped.delete(id)) this.#frame(createId(), { type: 'stop' }).catch(() => undefined);
    const own = this.#ownFiles.get(id);
    if (!own) return event;
    this.#ownFiles.delete(id);
    // A host may have changed a file of text, as when it blanks out a key.
    const isImage = (file?: Attachment): file is Attachment =>
      !!file?.mediaType.startsWith('image/');
    const shown = parts.map((part, index) => {
      const file = own[index];
      return part.type === 'file' && isImage(file) ? { ...part, url: file.url } : part;
    });
    return { ...event, message: { ...event.message, parts: shown } };
  }

  async #inTurn(id: string, command: Command, deliver: () => Promise<void>): Promise<void> {
    const promptId = command.type === 'send' ? command.prompt.id : undefined;
    this.#held++;
    if (promptId !== undefined) this.#heldPrompts.set(id, promptId);
    try {
      await this.#answered;
      if (promptId !== undefined && !this.#heldPrompts.has(id))
        throw new CommandError(stopped.code, stopped.message);
      await deliver();
    } finally {
      this.#held--;
      this.#heldPrompts.delete(id);
    }
  }

  /** A Stop that names no run is meant for the prompts before it, which it is about to overtake. */
  #stopPrompts(): void {
    for (const [id, promptId] of this.#heldPrompts) {
      this.#stopped.add(promptId);
      this.#setting.connection.acknowledge(id, { error: stopped });
    }
    this.#heldPrompts.clear();
  }

  /** Keeps transmitting a command until it is answered. A repeat that could act twice names its epoch. */
  #deliver(id: string, command: Command, transmit: (epoch?: number) => void): Promise<void> {
    let firstEpoch = 0;
    return this.#setting.connection.deliver((_, isRepeat) => {
      if (!isRepeat) firstEpoch = this.#setting.epoch();
      transmit(isRepeat && !isRepeatable(command) ? firstEpoch : undefined);
    }, id);
  }

  #frame(id: string, command: Command): Promise<void> {
    const { send, sessionId } = this.#setting;
    return this.#deliver(id, command, (epoch) =>
      send({ type: 'command', id, sessionId, command, epoch }),
    );
  }

  async #post(id: string, command: Command): Promise<void> {
    const { address, connection, sessionId, send, afterFrames, ensureSession, onUpload } =
      this.#setting;
    const prompt = command.type === 'send' ? command.prompt : undefined;
    const showsFrom = performance.now() + unnoticedMs;
    let share = 0;
    const show = (): void => prompt && onUpload({ promptId: prompt.id, share });
    const onProgress = (done: number): void => {
      share = done;
      if (performance.now() >= showsFrom) show();
    };
    const noticing = setTimeout(() => connection.isOnline && show(), unnoticedMs);
    let attempt: AbortController | undefined;
    let answer: Acknowledgement | undefined;

    async function post(epoch: number | undefined): Promise<void> {
      // The socket has been away, so an upload from before is most likely dead too.
      attempt?.abort();
      const { signal } = (attempt = new AbortController());
      if (!answer) {
        onProgress(0);
        await ensureSession().catch(() => undefined);
        if (signal.aborted) return;
        const path = `${sessionPath(sessionId)}/commands`;
        const body = encode({ id, command, epoch });
        const { status, error } = await upload(address, path, body, { signal, onProgress });
        if (signal.aborted) return;
        // A proxy or a sign-in may pass only the socket, and another server may have no routes.
        const isRefusal = error && !/^(unauthorized|not-found|rate)$/.test(error.code);
        if (status !== 200 && !isRefusal)
          return send({ type: 'command', id, sessionId, command, epoch });
        answer = { error };
      }
      // The answer must not overtake what the command did.
      afterFrames(() => connection.acknowledge(id, answer));
    }

    if (prompt) this.#ownFiles.set(prompt.id, prompt.files);
    try {
      await this.#deliver(id, command, (epoch) => void post(epoch));
    } catch (error) {
      if (prompt) this.#ownFiles.delete(prompt.id);
      throw error;
    } finally {
      attempt?.abort();
      clearTimeout(noticing);
      if (prompt) onUpload(undefined);
    }
  }
}
