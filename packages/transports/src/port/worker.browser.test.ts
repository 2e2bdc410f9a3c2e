import { expect } from 'chai';
import { filter, firstValueFrom, from } from 'rxjs';
import { createSession } from '#core';
import { portHost } from './port-host.js';

describe('a session in a Web Worker', function () {
  this.timeout(60_000);
  let worker;
  afterEach(() => worker.terminate());

  function sessionIn(script) {
    worker = new Worker(script, { type: 'module' });
    return createSession({ host: portHost(worker) });
  }
  const stateWhere = (session, holds) => firstValueFrom(from(session).pipe(filter(holds)));

  it('fetches and decodes off the main thread', async () => {
    const session = sessionIn(new URL('../testing/worker.ts', import.meta.url));
    await session.send('Hi');
    const { conversation } = await stateWhere(session, (state) => state.conversation.messages[1]);
    expect(conversation.messages[1].parts[0].text).to.equal('Got Hi in DedicatedWorkerGlobalScope');
  });

  it('says so, and keeps the prompt, when the worker does not start', async () => {
    const session = sessionIn(new URL('../testing/missing.js', import.meta.url));
    expect(await session.send('Hi')).to.equal(false);
    expect(session.state.problem).to.match(/did not start/);
    expect(session.state.unsent[0].prompt.text).to.equal('Hi');
  });
});
