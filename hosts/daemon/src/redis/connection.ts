import { CommandError, describeError } from '#core';

export interface Redis {
  /** Fails at once while the server is away or silent, so that callers can say so and try again. */
  call<Reply>(...command: (string | number)[]): Promise<Reply>;
  script<Reply>(source: string, ...args: (string | number)[]): Promise<Reply>;
  listen(channel: string, onMessage: (message: string) => void): Promise<void>;
  close(): void;
}

/** Format 2 adds keys for files. A log of format 1 is read as it is, and rewritten when it is opened. */
const format = '2';
const formatScript = `
local stored = redis.call('GET', 'liveturn:format')
if stored and stored ~= '1' then return stored end
redis.call('SET', 'liveturn:format', ARGV[1])
return ARGV[1]`;

const silenceMs = 3000;
/** A connection that stays silent this long is replaced, in case only the connection is dead. */
const reconnectMs = 15_000;

/**
 * Fails all that waits once Redis has answered nothing for a while, and all that follows until it
 * answers again. A limit on each command would also fail a long queue that is moving.
 */
class SilenceWatch {
  readonly #waiting = new Set<(error: Error) => void>();
  #timer: NodeJS.Timeout | undefined;
  #silence: Error | undefined;

  watch<Reply>(send: () => Promise<Reply>): Promise<Reply> {
    if (this.#silence) return Promise.reject(this.#silence);
    return new Promise((resolve, reject) => {
      const answer = send();
      this.#waiting.add(reject);
      if (this.#waiting.size === 1) this.#restart();
      void answer.then(resolve, reject).then(() => {
        this.#waiting.delete(reject);
        this.#silence = undefined;
        this.#restart();
      });
    });
  }

  #restart(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#waiting.size === 0) return;
    const giveUp = (): void => {
      if (this.#timer !== timer) return;
      this.#silence = new Error(`It has not answered for ${silenceMs / 1000} s.`);
      for (const reject of this.#waiting) reject(this.#silence);
    };
    // If it was this process that stalled, the answer is read before the immediate runs.
    const timer = (this.#timer = setTimeout(() => setImmediate(giveUp), silenceMs));
  }
}

async function loadClient(): Promise<typeof import('@redis/client')> {
  try {
    return await import('@redis/client');
  } catch (cause) {
    throw new Error(
      '--redis needs the Redis client. Run "npm install @redis/client" beside liveturn.',
      { cause },
    );
  }
}

export async function connectRedis(url: string): Promise<Redis> {
  if (!/^rediss?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Error('--redis takes an address such as redis://127.0.0.1:6379.');
  }
  const { createClient } = await loadClient();
  let hasConnected = false;
  const reconnectStrategy = (tries: number): number | false =>
    hasConnected && Math.min(100 * tries, 1000);
  const commands = createClient({
    url,
    RESP: 2,
    disableOfflineQueue: true,
    pingInterval: reconnectMs / 3,
    socket: { reconnectStrategy, socketTimeout: reconnectMs },
  });
  const subscriber = commands.duplicate();
  const clients = [commands, subscriber];
  const silence = new SilenceWatch();

  const redis: Redis = {
    call: <Reply>(...command: (string | number)[]) =>
      silence
        .watch(() => commands.sendCommand<Reply>(command.map(String)))
        .catch((error: unknown) => {
          throw new CommandError('storage', `Redis: ${describeError(error).message}`);
        }),
    script: (source, ...args) => redis.call('EVAL', source, 0, ...args),
    listen: (channel, onMessage) => silence.watch(() => subscriber.subscribe(channel, onMessage)),
    close() {
      for (const client of clients) if (client.isOpen) client.destroy();
    },
  };
  try {
    // Each failure also rejects the commands that it affects, and is reported from there.
    await silence.watch(() =>
      Promise.all(clients.map((client) => client.on('error', () => undefined).connect())),
    );
    hasConnected = true;
    const stored = await redis.script<string>(formatScript, format);
    if (stored !== format)
      throw new Error(
        `its data was written by a newer liveturn (format ${stored}; this one reads up to ${format}), and was not changed. Upgrade liveturn.`,
      );
    return redis;
  } catch (cause) {
    redis.close();
    // Only the host is named, because the address may hold a password.
    throw new Error(
      `Redis at ${new URL(url).host} cannot be used: ${describeError(cause).message}`,
      { cause },
    );
  }
}
