import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { blankOut, clip } from '#agent';
import { secretFilter } from '#agent/secrets.js';
import { conversationOf } from '#core';
import { goodKey as key } from '../support/strict-provider.js';
import { until } from '../support/until.js';
import { call, openSession, partsOf, tool } from './session.js';

const env = `DEBUG=0\nKEY=${key}\n`;
const pieces = Array.from({ length: key.length - 11 }, (_, at) => key.slice(at, at + 12));

function expectNoKey({ server, engine }) {
  const all = JSON.stringify([server.requests, engine.conversation]);
  expect(pieces.filter((piece) => all.includes(piece))).to.deep.equal([]);
}

describe('a key', () => {
  const ways = {
    'a file that is read': [call('read', { path: '.env' })],
    'a line that a search cuts short': [call('search', { query: 'padding' })],
    "a sub-agent's reading": [call('agent', { task: 'Look' }), call('read', { path: '.env' })],
    'an object': [call('object')],
    'an error': [call('throws')],
    'output that was clipped': [call('clipped')],
    'output that is printed letter by letter': [call('slow')],
  };
  const tools = [
    tool('object', () => ({ env: [{ key }] })),
    tool('throws', () => Promise.reject(new Error(`Bad: ${key}`))),
    tool('clipped', () => clip(`${key}${' '.repeat(100)}${key}`, 50)),
    tool('slow', (_, { print }) => [...env].forEach((letter) => print(letter))),
  ];
  for (const [way, turns] of Object.entries(ways)) {
    it(`reaches neither the model nor the session from ${way}`, async (test) => {
      const files = { '.env': env, long: `${'padding '.repeat(36)}${key}` };
      const session = await openSession(test, 'anthropic', turns, { files, tools });
      expect(JSON.stringify(await session.send('Go'))).to.include('[key]');
      expectNoKey(session);
    });
  }

  it('is not shown in part when Stop comes in the middle of it', async (test) => {
    const half = tool(
      'half',
      (_, { print }) => new Promise(() => print(`KEY=${key.slice(0, 20)}`)),
    );
    const session = await openSession(test, 'anthropic', [call('half')], { tools: [half] });
    await session.start('Go');
    await until(() => partsOf(session.engine.conversation.live, 'tool')[0]?.liveOutput);
    await session.stop();
    await session.send('Again');
    expect(session.server.sent()).to.include('KEY="');
    expectNoKey(session);
  });

  it('is blanked wherever the output is cut, and nothing else is lost', () => {
    const text = `sk-l is fine, ${key}${key} and sk-loopback\n${key} ask`;
    const cuts = fc.uniqueArray(fc.nat(text.length), { maxLength: 40 });
    const property = fc.property(cuts, (places) => {
      let shown = '';
      const emit = secretFilter([key], (event) => (shown += event.delta ?? ''));
      const ends = [...places.sort((a, b) => a - b), text.length];
      ends.forEach((end, index) =>
        emit({ type: 'tool.output', callId: 'c', delta: text.slice(ends[index - 1] ?? 0, end) }),
      );
      emit({ type: 'tool.end', callId: 'c' });
      expect(shown.replace(/(sk-|sk|s)\[/g, '[')).to.equal(
        'sk-l is fine, [key][key] and sk-loopback\n[key] ask',
      );
    });
    fc.assert(property, { seed: 5, numRuns: 500 });
  });

  it('is taken out of a prompt and of an attached text file', async (test) => {
    const session = await openSession(test, 'anthropic', [], { secrets: [key] });
    await session.send(`Is ${key} right?`, {
      files: [{ name: '.env', mediaType: '', url: `data:;base64,${btoa(env)}` }],
    });
    expect(session.server.sent()).to.include('Is [key] right?').and.include('KEY=[key]');
    expect(
      atob(session.engine.conversation.messages[0].parts.find(({ url }) => url).url.split(',')[1]),
    ).to.not.include(key);
    expectNoKey(session);
  });

  it('is not sent from a history that was stored with it', async (test) => {
    const conversation = conversationOf([
      { id: 'old', role: 'user', parts: [{ type: 'text', id: '0', text: env }] },
    ]);
    const { server, send } = await openSession(test, 'anthropic', [], { conversation });
    await send('Go');
    expect(server.sent()).to.include('KEY=[key]').and.not.include(key);
  });

  it('stays in a file that the model rewrites without having seen it', async (test) => {
    const turns = [
      call('write', { path: '.env', content: 'DEBUG=2\nKEY=[key]\n' }),
      call('edit', { path: '.env', old_text: '2\nKEY=[key]', new_text: '1\nKEY=[key]' }),
    ];
    const { server, workspace, start, answer, reply } = await openSession(
      test,
      'anthropic',
      turns,
      { files: { '.env': env }, secrets: [key] },
    );
    await start('Go');
    await answer({ approved: true });
    await answer({ approved: true });
    await reply();
    expect(await workspace.read('.env')).to.equal(env.replace('=0', '=1'));
    expect(server.sent()).to.not.include(key);
  });

  it('leaves alone a short word, and the label that all keys of its kind share', () => {
    const text = "ollama checks startsWith('sk-ant-api03-')";
    expect(blankOut(text, ['ollama', 'sk-ant-api03-Qm7Zt2Lw9Xc4Vb8Nr5Hy'])).to.equal(text);
  });
});
