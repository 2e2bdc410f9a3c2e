import { describe, it } from 'node:test';
import { expect } from 'chai';
import { concat, from, lastValueFrom, throwError, toArray } from 'rxjs';
import { conversationOf, toConversation } from '../index.js';
import { say, textOf } from '../testing/manual-runner.js';

const start = (more = {}) => ({ type: 'run.started', ...more });
const end = (outcome = 'done', more = {}) => ({ type: 'run.ended', outcome, ...more });
const message = (id, role, text) => ({ id, role, parts: [{ type: 'text', id: '0', text }] });
const user = (text) => ({ type: 'message.added', message: message(text, 'user', text) });
const describeMessage = (each) => [textOf(each), each.outcome].filter(Boolean).join(' ');

async function read(events, initial?) {
  const { messages, live } = await lastValueFrom(from(events).pipe(toConversation(initial)));
  expect(new Set(messages.map(({ id }) => id)).size).to.equal(messages.length);
  return [...messages.map(describeMessage), ...(live ? [`${textOf(live)}…`] : [])];
}

describe('toConversation', () => {
  const at = (seq, runId) => ({ epoch: 1, seq, runId });
  const twoReplies = {
    'runs that say where they start and end': [start(), say('a'), end(), start(), say('b'), end()],
    'runs that only end': [say('a'), end(), { type: 'usage', inputTokens: 1 }, say('b'), end()],
    'runs known only by their ids': [say('a', { runId: 'one' }), say('b', { runId: 'two' })],
    'a bare run before a whole one': [say('a'), start(), say('b'), end()],
    'runs that are each numbered from the start': [
      ...[start(at(1, 'one')), say('a', at(2, 'one')), end('done', at(3, 'one'))],
      ...[start(at(1, 'two')), say('b', at(2, 'two')), end('done', at(3, 'two'))],
    ],
  };
  for (const [name, events] of Object.entries(twoReplies)) {
    it(`gives a reply for each of ${name}`, async () => {
      expect(await read(events)).to.eql(['a done', 'b done']);
    });
  }

  it('ends a bare run at the next message, and with the stream', async () => {
    const events = [user('p'), say('a'), user('q'), say('b')];
    expect(await read(events)).to.eql(['p', 'a done', 'q', 'b done']);
  });

  it('shows a bare run as failed before it passes on the error', () => {
    const seen = [];
    const broken = throwError(() => new Error('Gone.'));
    concat([say('a')], broken)
      .pipe(toConversation())
      .subscribe({
        next: ({ messages }) => seen.push(messages[0]?.error),
        error: (e) => seen.push(e.message),
      });
    expect(seen).to.eql([undefined, { message: 'Gone.' }, 'Gone.']);
  });

  it('leaves a run that announced itself for its own end, and gives one state an event', async () => {
    const events = [start(), say('a')];
    expect(await read(events)).to.eql(['a…']);
    expect(await lastValueFrom(from(events).pipe(toConversation(), toArray()))).to.have.length(2);
  });

  it('ignores what trails a stop, and a run that is repeated', async () => {
    expect(await read([say('a'), end('interrupted'), say('late')])).to.eql(['a interrupted']);
    const run = [start(at(1, 'one')), say('a', at(2, 'one')), end('done', at(3, 'one'))];
    expect(await read([...run, ...run, say('late', { runId: 'one' })])).to.eql(['a done']);
  });

  it('goes on from saved messages, as a list or as a conversation', async () => {
    const saved = [message('u', 'user', 'p'), message('run-2', 'assistant', 'old')];
    for (const initial of [saved, conversationOf(saved)]) {
      for (const events of [[say('a')], [start(), say('a'), end()]]) {
        expect(await read(events, initial)).to.eql(['p', 'old', 'a done']);
      }
    }
  });
});
