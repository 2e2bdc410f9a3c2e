import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { from, lastValueFrom } from 'rxjs';
import {
  appendedText,
  conversationOf,
  emptyConversation,
  limits,
  reduceConversation,
  toConversation,
  versionsOf,
  type AgentEvent,
} from '../index.js';
import { outputEvent } from '../testing/arbitraries.js';
import { say, textOf } from '../testing/manual-runner.js';

const reduce = (events: AgentEvent[], initial = emptyConversation) =>
  events.reduce(reduceConversation, initial);
const start = (runId: string, more = {}): AgentEvent => ({ type: 'run.started', runId, ...more });
const end = (outcome = 'done', more = {}) =>
  ({ type: 'run.ended', outcome, ...more }) as AgentEvent;
const user = (id: string, more = {}): AgentEvent => ({
  type: 'message.added',
  message: { id, role: 'user', parts: [{ type: 'text', id: '0', text: id }], ...more },
});
const call = (callId: string, more = {}): AgentEvent => ({
  type: 'tool.start',
  callId,
  name: 'read',
  ...more,
});
const ids = (messages) => messages.map(({ id }) => id);

describe('reducing output', () => {
  it('keeps thinking, tools and text in the order they happened', async () => {
    const events = from<AgentEvent[]>([
      say('Hm', { kind: 'thinking' }),
      say('Look'),
      call('c'),
      { type: 'tool.input', callId: 'c', delta: '{"path":' },
      { type: 'tool.input', callId: 'c', delta: '"a"}' },
      { type: 'tool.end', callId: 'c', output: 'ok' },
      say('Done'),
      end(),
    ]);
    const { messages } = await lastValueFrom(events.pipe(toConversation()));
    expect(messages[0].parts.map(({ type }) => type)).to.deep.equal([
      'thinking',
      'text',
      'tool',
      'text',
    ]);
    expect(messages[0].parts[2]).to.deep.include({
      state: 'done',
      input: { path: 'a' },
      output: 'ok',
    });
  });

  it('does not cut a paragraph at a citation', () => {
    const { live } = reduce([say('One '), { type: 'source', url: 'https://a.test' }, say('two')]);
    expect(live!.parts[0]).to.include({ text: 'One two' });
  });

  it('leaves settled messages and other parts untouched by a delta', () => {
    const before = reduce([user('u'), start('r'), call('c'), say('a')]);
    const after = reduceConversation(before, say('b'));
    expect(after.messages).to.equal(before.messages);
    expect(after.live!.parts[0]).to.equal(before.live!.parts[0]);
  });

  it('tells a view what was appended, and admits when it cannot', () => {
    const first = reduce([say('a')]);
    expect(appendedText(first.live!.parts[0], first.live!.parts[0])).to.equal('');
    const later = reduce([say('b'), say('c'), end()], first);
    const replaced = reduce([{ type: 'part.replace', text: 'z' }], first);
    expect(appendedText(first.live!.parts[0], later.messages[0].parts[0])).to.equal('bc');
    expect(appendedText(first.live!.parts[0], replaced.live!.parts[0])).to.equal(undefined);
  });

  it('tells what was appended the first time that it is asked, and on either side of a fork', () => {
    const first = reduce([say('a')]);
    const added = (conversation) => appendedText(first.live!.parts[0], conversation.live.parts[0]);
    expect(added(reduce([say('b')], first))).to.equal('b');
    added(first);
    expect([reduce([say('c')], first), reduce([say('d')], first)].map(added)).to.eql(['c', 'd']);
  });

  it('marks a call with no result as interrupted, and as unknown after a crash', () => {
    const running = reduce([start('r'), call('c'), { type: 'tool.ready', callId: 'c' }]);
    expect(reduce([end()], running).messages[0].parts[0])
      .to.include({ state: 'interrupted' })
      .and.not.have.property('outcomeUnknown');
    expect(
      reduce([end('interrupted', { crashed: true })], running).messages[0].parts[0],
    ).to.include({ outcomeUnknown: true });
  });

  it('never lets a late event land in another run', () => {
    const next = reduce([start('one'), say('a'), end('interrupted'), user('u'), start('two')]);
    expect(reduce([say('late', { runId: 'one' }), end('failed', { runId: 'one' })], next)).to.equal(
      next,
    );
  });

  it("nests a sub-agent's output, and raises its approval to the top", () => {
    const { live, asks } = reduce([
      call('outer'),
      call('inner', { parentCallId: 'outer' }),
      { type: 'ask.opened', ask: { id: 'q', kind: 'approval', callId: 'inner' } },
    ]);
    expect(live!.parts[0].parts[0]).to.include({ callId: 'inner', state: 'awaiting-approval' });
    expect(ids(asks)).to.deep.equal(['q']);
  });

  it('retracts only the current model call when no ids are given', () => {
    const step = { type: 'message.start' } as const;
    expect(
      textOf(reduce([step, say('kept'), step, say('gone'), { type: 'part.retract' }]).live),
    ).to.equal('kept');
  });

  it('keeps only the end of a very long live output', () => {
    const print = {
      type: 'tool.output',
      callId: 'c',
      delta: 'x'.repeat(limits.liveOutputLength),
    } as const;
    const { live } = reduce([call('c'), print, print, { ...print, delta: 'end' }]);
    expect(live!.parts[0].liveOutput).to.have.length(limits.liveOutputLength).and.match(/end$/);
  });

  it('continues the reply below a message that cuts in', () => {
    const { messages, live } = reduce([start('r'), say('a'), user('steer'), say('b')]);
    expect([...messages, live].map(textOf)).to.deep.equal(['a', 'steer', 'b']);
  });

  it('gives the same text however it is cut, and state that equals its own JSON', () => {
    const property = fc.property(fc.array(outputEvent, { maxLength: 40 }), (events) => {
      const halved = events.flatMap((event) =>
        'delta' in event && event.delta.length > 1
          ? [
              { ...event, delta: event.delta[0] },
              { ...event, delta: event.delta.slice(1) },
            ]
          : [event],
      );
      const state = reduce([start('r'), ...events]);
      expect(reduce([start('r'), ...halved])).to.deep.equal(state);
      expect(JSON.parse(JSON.stringify(state))).to.deep.equal(state);
      expect(new Set(ids(state.live!.parts)).size).to.equal(state.live!.parts.length);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('cursors', () => {
  it('ignores what it has seen, and takes any position of a later epoch', () => {
    const seen = reduce([start('r', { epoch: 1, seq: 8 }), say('a', { epoch: 1, seq: 9 })]);
    expect(
      reduce([say('a', { epoch: 1, seq: 9 }), say('old', { epoch: 0, seq: 99 })], seen),
    ).to.equal(seen);
    expect(textOf(reduce([say('b', { epoch: 2, seq: 1 })], seen).live)).to.equal('ab');
  });
});

describe('branches', () => {
  const turn = (runId: string, more = {}) => [start(runId, more), say(runId), end()];
  const edited = reduce([
    user('u1'),
    ...turn('r1'),
    user('u2'),
    ...turn('r2'),
    user('u1b', { parentId: null }),
    ...turn('r3'),
  ]);

  it('shelves what an edit replaces, and brings it back whole', () => {
    expect(ids(edited.messages)).to.deep.equal(['u1b', 'r3']);
    expect(ids(versionsOf(edited, edited.messages[0]))).to.deep.equal(['u1', 'u1b']);
    expect(
      ids(reduce([{ type: 'branch.selected', messageId: 'u1' }], edited).messages),
    ).to.deep.equal(['u1', 'r1', 'u2', 'r2']);
  });

  it('rebuilds branches from saved messages, and survives a cycle in them', () => {
    expect(conversationOf([...edited.shelved, ...edited.messages]).messages).to.deep.equal(
      edited.messages,
    );
    const cycle = [
      { id: 'a', parentId: 'b' },
      { id: 'b', parentId: 'a' },
    ].map((link) => ({ ...link, role: 'user', parts: [] }));
    expect(conversationOf(cycle).messages).to.have.length(2);
  });

  it('takes a page of older history once', () => {
    const all = reduce([user('u1'), ...turn('r1'), user('u2')]).messages;
    const page = { type: 'history.page', messages: all.slice(0, 2), hasOlder: false } as const;
    const loaded = reduce([page, page], {
      ...emptyConversation,
      messages: all.slice(2),
      hasOlder: true,
    });
    expect(loaded).to.deep.include({ messages: all, hasOlder: false });
  });
});
