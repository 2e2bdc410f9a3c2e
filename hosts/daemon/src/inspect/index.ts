import { open } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { describeError } from '#core';
import { inspectStream, type DecodeOptions } from '#sources';
import { causeOf, reportOf } from './report.js';
import { summaryOf } from './summary.js';

const usage = `Usage: liveturn inspect FILE [options]

Explains a saved stream: its format, its events, and what was wrong on which line.
FILE may be - for standard input, and may begin with the headers that curl -i prints.

  --summary       Print only the JSON { text, thinking, tools, error }
  --format NAME   Read it as this format, instead of detecting one
  --framing KIND  Cut it as raw, sse or ndjson, instead of detecting that
  --cumulative    Each event holds all the text so far
  --padding keep  Keep the space after "data:" as part of the text
`;

const options = {
  summary: { type: 'boolean' },
  format: { type: 'string' },
  framing: { type: 'string' },
  cumulative: { type: 'boolean' },
  padding: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const;

class UnreadableError extends Error {}

const reasons = new Map([
  ['ENOENT', 'there is no such file'],
  ['EACCES', 'permission is denied'],
]);

async function openInput(path: string): Promise<AsyncIterable<unknown>> {
  if (path === '-') return process.stdin;
  try {
    const file = await open(path);
    if (!(await file.stat()).isDirectory()) return file.createReadStream();
    await file.close();
    throw new Error('it is a folder');
  } catch (thrown) {
    const { code = '', message } = describeError(thrown);
    throw new UnreadableError(`Cannot read ${path}: ${reasons.get(code) ?? message}.`);
  }
}

/** Resolves once written, so that exiting loses nothing. A reader such as `head` may leave early. */
function print(stream: NodeJS.WriteStream, text: string): Promise<void> {
  stream.once('error', () => {});
  return new Promise((resolve) => stream.write(text, () => resolve()));
}

async function explain(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [path, ...extra] = positionals;
  if (values.help) return print(process.stdout, usage).then(() => 0);
  if (path === undefined || extra.length > 0)
    throw new Error('Name one file, or - for standard input.');
  // The decoder checks the values, and names those that it takes.
  const reading = { ...values, silenceTimeout: 0 } as DecodeOptions;
  const inspection = await inspectStream(await openInput(path), reading);
  const summary = values.summary && `${JSON.stringify(summaryOf(inspection), null, 2)}\n`;
  await print(process.stdout, summary || reportOf(inspection));
  if (!inspection.isUnrecognised) return 0;
  // The summary has no place for the cause.
  if (summary) await print(process.stderr, causeOf(inspection));
  return 1;
}

/** Runs `liveturn inspect`. The exit code is 0 if the stream was read and recognised, 1 if not, and 2 for bad usage. */
export async function inspect(args: string[]): Promise<number> {
  try {
    return await explain(args);
  } catch (error) {
    const isUsage = !(error instanceof UnreadableError);
    await print(process.stderr, `${describeError(error).message}\n${isUsage ? `\n${usage}` : ''}`);
    return isUsage ? 2 : 1;
  }
}
