import { describe, it } from 'node:test';
import { expect } from 'chai';
import { refusal, until } from '../../../test/support/until.js';
import { Writer } from './writer.js';

function setUp(write = async () => []) {
  const writes: string[][] = [];
  const writer = new Writer({
    write: (batch) => (writes.push(batch.map(({ summary }) => summary.id)), write()),
  });
  const source = (id: string) => ({ takeWrite: () => ({ summary: { id } }), refused() {} });
  return { writer, writes, source };
}

describe('the writer', () => {
  it('stores the session that is waited for at once, and the others when they are due', async (test) => {
    let now = 0;
    test.mock.method(performance, 'now', () => now);
    const { writer, writes, source } = setUp();
    const [streaming, prompted] = [source('streaming'), source('prompted')];
    writer.schedule(streaming);
    writer.schedule(prompted);
    await writer.flush(prompted);
    expect(writes).to.deep.equal([['prompted']]);
    now = 200;
    await until(() => writes.length === 2);
    expect(writes[1]).to.deep.equal(['streaming']);
  });

  it('does not call a session stored while an earlier write of it has failed', async () => {
    let isFull = true;
    const { writer, writes, source } = setUp(async () => (isFull ? JSON.parse('{') : []));
    const [first, second] = [source('first'), source('second')];
    writer.schedule(first);
    await refusal(writer.flush(first));
    await refusal(writer.flush(first));
    isFull = false;
    writer.schedule(second);
    await writer.close();
    expect([writes.at(-1), writer.problem.value]).to.deep.equal([['first', 'second'], undefined]);
  });

  it('says so while a store does not answer', async (test) => {
    test.mock.timers.enable({ apis: ['setTimeout'] });
    let answer;
    const { writer, source } = setUp(() => new Promise((resolve) => (answer = resolve)));
    writer.schedule(source('s'));
    const stored = writer.flush();
    await Promise.resolve();
    test.mock.timers.tick(5000);
    expect(writer.problem.value).to.include('has not answered');
    answer([]);
    await stored;
    expect(writer.problem.value).to.equal(undefined);
  });
});
