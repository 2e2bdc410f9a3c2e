import { describe, it } from 'node:test';
import { expect } from 'chai';
import {
  createSession,
  emptyConversation,
  isAgentEvent,
  readableBy,
  wireVersion,
} from '../index.js';
import { settle } from '../testing/manual-runner.js';
import { eventsOfANewerHost } from '../testing/newer-host.js';

describe('events with kinds and fields that this version does not know', () => {
  async function shown() {
    const session = createSession({
      async *runner(_, { ask }) {
        yield* eventsOfANewerHost.output;
        await Promise.all(eventsOfANewerHost.asks.map(ask));
      },
    });
    const skipped = [];
    session.diagnostics.subscribe((diagnostic) => skipped.push(diagnostic));
    await session.send('hi');
    while (session.state.conversation.asks.length === 0 && skipped.length === 0) await settle();
    expect(skipped).to.eql([]);
    return session.state.conversation;
  }

  it('are kept, and make a valid snapshot', async () => {
    const conversation = await shown();
    const [call, source, notice, plan] = conversation.live!.parts;
    expect(call).to.include({ kind: 'teleport', icon: 'portal', state: 'input-streaming' });
    expect(source).to.include({ page: 4 }).and.not.have.any.keys('seq', 'runId');
    expect([notice.level, plan.entries[0].status]).to.eql(['debug', 'blocked']);
    expect(conversation.asks).to.eql(eventsOfANewerHost.asks);
    expect(conversation.messages[1].parts[0]).to.include({ type: 'hologram' });
    const snapshot = { type: 'snapshot', conversation };
    expect(isAgentEvent(snapshot, ({ message }) => expect.fail(message))).to.equal(true);
    expect(readableBy(wireVersion, snapshot)).to.equal(snapshot);
  });

  it('do not excuse a known kind that is malformed', () => {
    for (const ask of [
      { id: 'a', kind: 'tool' },
      { id: 'a', kind: 'approval', options: 1 },
      { id: 'a' },
    ]) {
      expect(isAgentEvent({ type: 'ask.opened', ask })).to.equal(false);
    }
  });

  it('reach a client of version 1 as what it knows, with nothing to allow blindly', () => {
    const conversation = { ...emptyConversation, asks: eventsOfANewerHost.asks };
    const [unknown, approval] = readableBy(undefined, { type: 'snapshot', conversation })
      .conversation.asks;
    expect(unknown).to.include({ kind: 'approval', title: 'Sign here' });
    expect(unknown.options.map(({ kind }) => kind)).to.eql(['reject-once']);
    expect(approval.options).to.eql([{ id: 'hour', kind: 'allow-always', label: 'hour' }]);
    expect(readableBy(1, { type: 'something.new' })).to.equal(undefined);
  });
});
