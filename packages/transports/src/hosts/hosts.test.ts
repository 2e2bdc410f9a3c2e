import { once } from 'node:events';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { NEVER, concat, firstValueFrom, of } from 'rxjs';
import { WebSocket, WebSocketServer } from 'ws';
import { CommandError, createEngine } from '#core';
import { portHost, serveHost, socketHost } from '#sources';
import { open, until } from '../testing/sessions.js';

describe('a host across a port', () => {
  const delta = { type: 'message.delta', kind: 'text', delta: 'Half' };
  function connect(test, runner) {
    const { port1, port2 } = new MessageChannel();
    const host = portHost(port1);
    const engine = createEngine({ runner });
    test.after(() => port1.close());
    return { ...open(test, { host }), host, engine, port2, serve: () => serveHost(engine, port2) };
  }

  it('holds a prompt until the other side listens, and then carries the run', async (test) => {
    const chat = connect(test, () => of(delta, { type: 'novel' }));
    const reply = chat.say('Hi');
    chat.serve();
    expect(await reply).to.include({ text: 'Half', outcome: 'done' });
    expect(chat.now()).to.deep.equal(chat.engine.conversation);
    expect(chat.session.state).to.deep.include({
      connection: 'online',
      capabilities: (await firstValueFrom(chat.engine.status)).capabilities,
    });
    expect(chat.diagnostics.map(({ code }) => code)).to.deep.equal(['unknown-event']);
    expect((await firstValueFrom(chat.host.events)).conversation).to.deep.equal(chat.now());
  });

  it('carries Stop, and refusals with their code', async (test) => {
    const chat = connect(test, () => concat(of(delta), NEVER));
    chat.serve();
    await chat.session.send('Hi');
    await chat.heard('Half');
    const refusal = await chat.host.dispatch({ type: 'regenerate' }).catch((error) => error);
    expect(refusal).to.be.instanceOf(CommandError).and.include({ code: 'busy' });
    await chat.session.stop();
    expect(chat.now().messages[1].outcome).to.equal('interrupted');
  });

  it('leaves nothing spinning when the other side goes', async (test) => {
    const chat = connect(test, () => concat(of(delta), NEVER));
    const stop = chat.serve();
    await chat.session.send('Hi');
    await chat.heard('Half');
    stop();
    expect((await chat.ended()).text).to.equal('Half');
    expect(chat.session.state.connection).to.equal('closed');
    expect(await chat.session.send('More')).to.equal(false);
  });
});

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
