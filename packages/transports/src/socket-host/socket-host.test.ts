import { once } from 'node:events';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { WebSocket, WebSocketServer } from 'ws';
import { socketHost } from '#sources';
import { open, until } from '../testing/sessions.js';

describe('socketHost', () => {
  function toEvents({ channel, type, seq, payload = {} }) {
    if (channel === 'output' && type === 'message.delta')
      return { type, seq, kind: 'text', delta: payload.text };
    if (type === 'ask') return { type: 'ask.opened', ask: { kind: 'approval', id: 'a' } };
    if (type === 'run.started') return { type, seq, runId: payload.run };
    if (type === 'run.ended') return { type, seq, runId: payload.run, outcome: 'done' };
    if (type === 'bad') throw new Error('Unmapped');
  }

  async function connect(test, options) {
    const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
    await once(server, 'listening');
    const received = [];
    let socket;
    server.on('connection', (accepted) => {
      socket = accepted.on('message', (data) => received.push(JSON.parse(data)));
    });
    const host = socketHost({
      url: () => new WebSocket(`ws://127.0.0.1:${server.address().port}`),
      toEvents,
      onPrompt: (text, { send }) => send({ text }),
      onStop: ({ send, runId }) => send({ stop: runId ?? null }),
      onAnswer: (askId, { approved }, { send }) => send({ askId, approved }),
      ...options,
    });
    const chat = open(test, { host });
    test.after(() => server.close());
    await until(() => socket);
    const send = (channel, type, payload, seq) =>
      socket.send(JSON.stringify({ channel, type, payload, seq }));
    return {
      ...chat,
      received,
      drop: () => socket.terminate(),
      got: (count) => until(() => received.length >= count),
      event: (type, run, seq) => send('events', type, { run }, seq),
      text: (text, seq) => send('output', 'message.delta', { text }, seq),
    };
  }

  it('runs a turn with an approval over channel frames', async (test) => {
    const chat = await connect(test);
    await chat.session.send('Hi');
    await chat.got(1);
    ['run.started', 'bad', 'ask'].forEach((type) => chat.event(type, 'r1'));
    await chat.session.answer((await chat.asked()).id, { approved: true });
    await chat.got(2);
    chat.text('Done');
    chat.event('run.ended', 'r1');
    expect(await chat.ended()).to.include({ text: 'Done', outcome: 'done' });
    expect(chat.received).to.deep.equal([{ text: 'Hi' }, { askId: 'a', approved: true }]);
    expect(chat.diagnostics[0].message).to.equal('Unmapped');
  });

  it('stops a run that has no id yet, and keeps its late output out of the next', async (test) => {
    const chat = await connect(test);
    await chat.session.send('one');
    await chat.session.send('two');
    await chat.got(1);
    await chat.session.stop();
    chat.event('run.started', 'r1');
    chat.text('Late');
    chat.event('run.ended', 'r1');
    await chat.got(4);
    expect(chat.received.slice(1)).to.deep.equal([{ stop: null }, { stop: 'r1' }, { text: 'two' }]);
    chat.text('Next');
    chat.event('run.ended', 'r2');
    expect((await chat.ended()).text).to.equal('Next');
  });

  it('stays stopping while the daemon cannot be reached', async (test) => {
    const chat = await connect(test, { resumes: true });
    await chat.session.send('Hi');
    await chat.got(1);
    const offline = new Promise((resolve) =>
      chat.session.subscribe(({ connection }) => connection === 'offline' && resolve(null)),
    );
    chat.drop();
    await offline;
    const stopped = chat.session.stop();
    expect(chat.session.state.stopping).to.equal(true);
    expect(chat.session.state.conversation.run).not.to.equal(null);
    await stopped;
    await chat.got(2);
    expect(chat.received[1]).to.deep.equal({ stop: null });
  });

  it('shows a run that the daemon began by itself', async (test) => {
    const chat = await connect(test);
    chat.event('run.started', 'r1');
    chat.text('Unasked');
    chat.event('run.ended', 'r1');
    expect((await chat.ended()).text).to.equal('Unasked');
  });

  it('fails the run when the socket goes silent, and connects again', async (test) => {
    const chat = await connect(test, { silenceTimeout: 20 });
    expect((await chat.say('Hi')).error.code).to.equal('cut-off');
    await until(() => chat.session.state.connection === 'online');
  });

  it('carries a run over a reconnect, showing repeated events once', async (test) => {
    const chat = await connect(test, {
      resumes: true,
      onOpen: ({ send, seq }) => send({ after: seq ?? 0 }),
    });
    await chat.session.send('Hi');
    await chat.got(2);
    chat.text('a', 1);
    await chat.heard('a');
    chat.drop();
    await chat.got(3);
    chat.text('a', 1);
    chat.text('b', 2);
    chat.event('run.ended', 'r1', 3);
    expect([(await chat.ended()).text, chat.received[2]]).to.deep.equal(['ab', { after: 1 }]);
  });
});
