import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { describeError } from '#core';
import { logToStderr as log } from '../log.js';
import { UsageError, help, parseFlags } from './flags.js';
import { serve } from './serve.js';

function openBrowser(address: string): void {
  const openers: Partial<Record<string, string[]>> = {
    darwin: ['open'],
    win32: ['rundll32', 'url.dll,FileProtocolHandler'],
  };
  const [command = 'xdg-open', ...args] = openers[process.platform] ?? [];
  // With no opener, as on a server, the printed address is all that is needed.
  spawn(command, [...args, address], { stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .unref();
}

/** The listeners stay, so that a second signal cannot cut the last write short. */
function stopSignal(): Promise<string> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
}

/** An error that a tool leaves behind in a timer or a promise must not end everyone's runs. */
function outliveErrors(): void {
  process.on('uncaughtException', (error: unknown, origin) => {
    // The message may quote a key or what a user wrote, so only the place is logged.
    const { name, code, stack } = Object(error) as NodeJS.ErrnoException;
    const at = String(stack)
      .match(/^ +at .+/gm)
      ?.map((line) => line.trim());
    log('error', 'uncaught', { origin, name, code, at });
  });
}

const longestShutdownMs = 15_000;

async function run(args: string[]): Promise<number> {
  if (args[0] === 'inspect') return (await import('../inspect/index.js')).inspect(args.slice(1));
  const settings = parseFlags(args, process.env);
  if (typeof settings === 'string') {
    const version = (): string =>
      `${createRequire(import.meta.url)('liveturn/package.json').version}\n`;
    process.stdout.write(settings === 'help' ? help : version());
    return 0;
  }
  const serving = await serve(settings);
  outliveErrors();
  const stopping = stopSignal();
  process.stdout.write(`${serving.address}\n`);
  if (settings.open && process.stdout.isTTY) openBrowser(serving.address);
  log('info', 'stopping', { signal: await stopping });
  setTimeout(() => {
    log('error', 'stopping.timed-out');
    process.exit(1);
  }, longestShutdownMs).unref();
  await serving.close();
  return 0;
}

/** Runs the command line, and gives the exit code. */
export async function main(args: string[]): Promise<number> {
  try {
    return await run(args);
  } catch (error) {
    const isUsage = error instanceof UsageError;
    process.stderr.write(
      `liveturn: ${describeError(error).message}\n${isUsage ? 'See liveturn --help.\n' : ''}`,
    );
    return isUsage ? 2 : 1;
  }
}
