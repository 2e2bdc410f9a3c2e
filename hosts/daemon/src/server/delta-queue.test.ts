import { it } from 'node:test';
import { expect } from 'chai';
import { emptyConversation, reduceConversation } from '#core';
import { say, textOf } from '#core/testing/manual-runner.js';
import { memoryStore } from '#hub';
import { until } from '../../../../test/support/until.js';
import { embedDaemon } from '../testing/embedded.js';

it('joins the deltas that are late for a client of version 2, and for no other', async (test) => {
  const { rawSocket, join, run } = await embedDaemon(test, { store: memoryStore() });
  const { session } = await join();
  const [current, released] = [await rawSocket(), await rawSocket()];
  current.send({ type: 'subscribe', sessionId: 's', reads: 2 });
  released.send({ type: 'subscribe', sessionId: 's' });
  const eventsOf = ({ frames }) => frames.flatMap(({ event }) => event ?? []);
  await until(() => eventsOf(current)[0] && eventsOf(released)[0]);
  await session.send('Go');
  const { output } = await run(0);
  let now = performance.now();
  test.mock.method(performance, 'now', () => now);
  function burst(text: string, lateMs = 20) {
    for (const letter of text) output.next(say(letter));
    now += lateMs;
  }
  burst('Before');
  output.next({ type: 'tool.start', callId: 'c', name: 'read' });
  burst('After');
  await until(() => textOf(session.state.conversation.live) === 'BeforeAfter');
  burst('Last', 0);
  await session.stop();
  await until(() => [current, released].every((one) => eventsOf(one).at(-1).type === 'run.ended'));

  const deltasOf = (client) => eventsOf(client).flatMap(({ delta }) => delta ?? []);
  expect(deltasOf(current)).to.deep.equal(['Before', 'After', ...'Last']);
  expect(deltasOf(released)).to.deep.equal([...'BeforeAfterLast']);
  const [joined, single] = [current, released].map((client) =>
    eventsOf(client).reduce(reduceConversation, emptyConversation),
  );
  expect(joined).to.deep.equal(single);
});
