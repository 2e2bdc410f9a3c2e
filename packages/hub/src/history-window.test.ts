import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import {
  countSteps,
  createEngine,
  createSession,
  omittedFrom,
  wireVersion,
  type AgentEvent,
  type Conversation,
  type OmittedSteps,
  type Part,
} from '#core';
import { callEvents, outputEvent } from '#core/testing/arbitraries.js';
import { manualRunner } from '#core/testing/manual-runner.js';
import { until } from '../../../test/support/until.js';
import { createHub, memoryStore } from './index.js';

const firstOmitted = (parts: readonly Part[] = []): OmittedSteps | undefined =>
  omittedFrom(parts) ??
  parts.map((part) => (part.type === 'tool' ? firstOmitted(part.parts) : undefined)).find(Boolean);

const replyOf = ({ live, messages }: Conversation) => live ?? messages.at(-1)!;

/** A hub whose one session has a run going. */
async function running() {
  const { runner, runs } = manualRunner();
  const hub = createHub({
    store: memoryStore(),
    createEngine: (session) => createEngine({ ...session, runner }),
  });
  await hub.create({ id: 's' });
  async function join(reads = wireVersion, after?) {
    const host = hub.open('s', after, undefined, { reads });
    const session = createSession({ host });
    const heard: AgentEvent[] = [];
    host.events.subscribe((event) => heard.push(event));
    await host.dispatch({ type: 'queue.resume' });
    const now = () => session.state.conversation;
    async function loadAll() {
      for (let omitted; (omitted = firstOmitted(replyOf(now()).parts));)
        await host.dispatch({
          type: 'history.load',
          before: omitted.messageId,
          path: omitted.path,
        });
      return now();
    }
    return { host, session, heard, now, loadAll, reply: () => replyOf(now()) };
  }
  const sender = hub.open('s');
  async function send(id: string) {
    const { length } = runs;
    await sender.dispatch({ type: 'send', prompt: { id, text: 'Go' } });
    await until(() => runs[length]);
  }
  await send('first');
  return {
    hub,
    join,
    send,
    emit: (...events: AgentEvent[]) => events.forEach((event) => runs.at(-1)!.output.next(event)),
    finish: () => runs.at(-1)!.output.complete(),
  };
}

describe('a long reply in a hub', () => {
  it('opens as its latest steps, live or settled, and pages back to all of them', async (test) => {
    const { hub, join, emit, finish } = await running();
    test.after(() => hub.close());
    emit({ type: 'tool.start', callId: 'bad', name: 'exec' });
    emit({ type: 'tool.end', callId: 'bad', error: 'No.' }, ...callEvents(299));
    const during = await join();
    finish();
    const after = await join();
    for (const { reply, loadAll } of [during, after]) {
      expect(omittedFrom(reply().parts)).to.include({ steps: 210, calls: 210, failed: 1 });
      expect(countSteps(reply().parts)).to.eql({ steps: 300, calls: 300, failed: 1 });
      expect(await loadAll()).to.eql(await hub.read('s'));
    }
  });

  it('goes whole to a client that cannot page through it', async (test) => {
    const { hub, join, emit } = await running();
    test.after(() => hub.close());
    emit(...callEvents(300));
    const [older] = [await join(1), await join()];
    emit({ type: 'part.retract', from: 200 });
    expect(older.heard.map(({ type }) => type)).to.eql(['snapshot', 'part.retract']);
    expect(older.now()).to.eql(await hub.read('s'));
  });

  it('needs no second snapshot for its plan, its keyed data or a call that is still open', async (test) => {
    const { hub, join, emit } = await running();
    test.after(() => hub.close());
    const progress = (text: string): AgentEvent[] => [
      { type: 'plan', entries: [], text },
      { type: 'custom', name: 'progress', key: 'k', data: text },
    ];
    emit(...progress('Begun'), { type: 'tool.start', callId: 'agent', name: 'agent' });
    emit(...callEvents(200, 'agent'), ...callEvents(200));
    const { heard, reply, loadAll } = await join();
    expect(reply().parts.length).to.equal(94);
    emit(...progress('Done'), ...callEvents(20, 'agent'), ...callEvents(20));
    emit({ type: 'tool.end', callId: 'agent' });
    expect(heard.filter(({ type }) => type === 'snapshot')).to.have.length(1);
    expect(await loadAll()).to.eql(await hub.read('s'));
  });

  it('gives a snapshot to a client that resumes past a change to a step that it lacks', async (test) => {
    const { hub, join, emit } = await running();
    test.after(() => hub.close());
    emit(...callEvents(200));
    const { cursor } = (await join()).now();
    emit({ type: 'notice', text: 'Near' });
    expect((await join(wireVersion, cursor)).heard[0]!.type).to.equal('notice');
    emit({ type: 'part.retract', ids: ['call-0'] });
    expect((await join(wireVersion, cursor)).heard[0]!.type).to.equal('snapshot');
  });

  it('refuses a page of steps that are gone', async (test) => {
    const { hub, join } = await running();
    test.after(() => hub.close());
    const { host, reply } = await join();
    const load = host.dispatch({ type: 'history.load', before: reply().id, path: ['7'] });
    expect(await load.catch(({ code }) => code)).to.equal('not-found');
  });

  it('leaves a client that has only its end agreeing with the host, whatever comes next', async () => {
    const events = fc.array(outputEvent, { maxLength: 30, size: 'max' });
    const property = fc.asyncProperty(
      events,
      events,
      fc.boolean(),
      async (early, late, isNested) => {
        const { hub, join, emit, finish } = await running();
        const parentCallId = isNested ? 'a' : undefined;
        if (isNested) emit({ type: 'tool.start', callId: 'a', name: 'agent' });
        emit(
          ...early.map((event) => ({ parentCallId, ...event })),
          ...callEvents(95, parentCallId),
        );
        const client = await join();
        emit(...late.map((event) => ({ parentCallId, ...event })));
        finish();
        const expected = await hub.read('s');
        expect(countSteps(client.reply().parts)).to.eql(countSteps(replyOf(expected).parts));
        expect(JSON.stringify(await client.loadAll())).to.equal(JSON.stringify(expected));
        await hub.close();
      },
    );
    await fc.assert(property, { seed: 18, numRuns: 40 });
  });
});

describe('a history of large messages', () => {
  it('opens as what fits, pages back, and stays right when an earlier prompt is edited', async (test) => {
    const { hub, join, emit, finish, send } = await running();
    test.after(() => hub.close());
    for (let turn = 0; turn < 5; turn++) {
      emit({ type: 'message.delta', kind: 'text', delta: 'x'.repeat(600_000) });
      finish();
      if (turn < 4) await send(`p${turn}`);
    }
    const [paging, idle] = [await join(), await join()];
    expect([paging.now().messages.length, paging.now().hasOlder]).to.eql([3, true]);
    while (paging.now().hasOlder)
      await paging.host.dispatch({ type: 'history.load', before: paging.now().messages[0]!.id });
    expect(paging.now()).to.eql(await hub.read('s'));
    await paging.session.send({ text: 'Edited', replaces: 'p0' });
    expect(idle.now()).to.eql(await hub.read('s'));
  });
});
