import { describe, it } from 'node:test';
import { expect } from 'chai';
import { NEVER, concat, firstValueFrom, of } from 'rxjs';
import { CommandError, createEngine } from '#core';
import { portHost, serveHost } from '#sources';
import { open } from '../testing/sessions.js';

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
