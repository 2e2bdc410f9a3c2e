import { CommandError, describeError } from '#core';

export interface Redis {
  /** Fails at once while the server is away, so that callers can say so and try again. */
  call<Reply>(...command: (string | number)[]): Promise<Reply>;
  script<Reply>(source: string, ...args: (string | number)[]): Promise<Reply>;
  listen(channel: string, onMessage: (message: string) => void): Promise<void>;
  close(): void;
}

const format = '1';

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
    socket: { reconnectStrategy },
  });
  const subscriber = commands.duplicate();
  const clients = [commands, subscriber];

  const redis: Redis = {
    call: <Reply>(...command: (string | number)[]) =>
      commands.sendCommand<Reply>(command.map(String)).catch((error: unknown) => {
        throw new CommandError('storage', `Redis: ${describeError(error).message}`);
      }),
    script: (source, ...args) => redis.call('EVAL', source, 0, ...args),
    listen: (channel, onMessage) => subscriber.subscribe(channel, onMessage),
    close() {
      for (const client of clients) if (client.isOpen) client.destroy();
    },
  };
  try {
    // Each failure also rejects the commands that it affects, and is reported from there.
    await Promise.all(clients.map((client) => client.on('error', () => undefined).connect()));
    hasConnected = true;
    await redis.call('SET', 'liveturn:format', format, 'NX');
    const stored = await redis.call<string>('GET', 'liveturn:format');
    if (stored !== format)
      throw new Error(
        `its data has format ${stored}, and this liveturn reads ${format}. Upgrade liveturn.`,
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
