import { execFile } from 'node:child_process';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { inspectStream } from '#sources';
import { samples } from '#protocols/testing/samples.js';
import { chunk, sse } from '#protocols/testing/streams.js';
import { reportOf } from './report.js';
import { summaryOf } from './summary.js';

const summary = {
  text: 'Héllo 🌍',
  thinking: 'Hmm',
  tools: [{ name: 'look', input: { q: 'a' } }],
  error: false,
};
const headers =
  'HTTP/1.1 100 Continue\r\n\r\nHTTP/2 200 \r\nContent-Type: text/event-stream\r\n\r\n';

function run(args, input = '') {
  const entry = new URL('index.ts', import.meta.url);
  const script = `process.exitCode = await (await import('${entry}')).inspect(${JSON.stringify(args)});`;
  return new Promise((resolve) => {
    const nodeArgs = ['--import', 'tsx', '--input-type=module', '--eval', script];
    const child = execFile(process.execPath, nodeArgs, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.end(input);
  });
}

describe('liveturn inspect', () => {
  it('prints only the summary, from a Windows capture of curl -i on standard input', async () => {
    const capture = Buffer.from(
      `\uFEFF${headers}${samples.anthropic.replaceAll('\n', '\r\n')}`,
      'utf16le',
    );
    const { code, stdout } = await run(['-', '--summary'], capture);
    expect([code, JSON.parse(stdout)]).to.deep.equal([0, summary]);
  });

  it('takes what cannot be guessed as flags', async () => {
    const flags = ['--framing', 'sse', '--padding', 'keep', '--cumulative'];
    const { stdout } = await run(['-', '--summary', ...flags], 'Hello\ndata: a\n\ndata: a b\n\n');
    expect(JSON.parse(stdout).text).to.equal(' a b');
  });

  it('exits with 1 and the reason when it cannot read the file', async () => {
    expect(await run(['no-such-file.sse'])).to.deep.equal({
      code: 1,
      stdout: '',
      stderr: 'Cannot read no-such-file.sse: there is no such file.\n',
    });
  });

  it('exits with 1, and says error and why, for a body that it does not recognise', async () => {
    const { code, stdout, stderr } = await run(['-', '--summary'], sse({ op: 'say', v: 'Hi' }));
    expect([code, JSON.parse(stdout).error]).to.deep.equal([1, true]);
    expect(stderr).to.match(/function as "format".*\{"op":"say"/);
  });

  it('tells the format, the events, and each problem with its line', async () => {
    const body = headers + sse(chunk({ content: 'a' }), chunk({ content: 'b' }), '{oops\u001b[2J');
    const report = reportOf(await inspectStream(body));
    expect(report).to.match(/^Format +openai-chat \(server-sent events\)$/m);
    expect(report).to.match(/^ +6-8 +message.delta ×2 +kind=text "ab"$/m);
    expect(report).to.match(
      /2 problems:\n +line 10: Skipped .*\{oops\\u001b.*\n +line 10: The reply was cut off/,
    );
  });

  it('does not count an empty or unfinished reply as an error', async () => {
    const hasError = async (body) => summaryOf(await inspectStream(body)).error;
    expect(await hasError(sse(chunk({ content: 'cut' })))).to.equal(false);
    expect(await hasError('')).to.equal(false);
    expect(await hasError(sse({ error: 'Boom' }))).to.equal(true);
    expect(await hasError('HTTP/1.1 429 Too Many Requests\n\n{"error":"Slow down"}')).to.equal(
      true,
    );
  });
});
