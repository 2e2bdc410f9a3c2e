// `httpRunner` against LangGraph's own server and the official A2A servers, on loopback.
import { expect } from 'chai';
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { createDirectory } from '#hub/history/index.js';
import { outline } from '#protocols/testing/recordings.js';
import { httpRunner } from '#sources';
import { open, until } from '#transports/testing/sessions.js';
import { run } from '../../support/consumer.js';
import { temporaryFolder } from '../../support/loopback.js';

/** RIG names a copy of the rig that is installed already. */
const rig = process.env.RIG ?? temporaryFolder();
const load = (file: string) => import(path.join(rig, file));

before(async () => {
  if (process.env.RIG) return;
  cpSync(new URL('rig', import.meta.url), rig, { recursive: true });
  // The Agents SDK, which only the recorder uses, asks for Node 22.
  await run(rig, 'npm', 'install', '--ignore-scripts', '--engine-strict=false');
});

/** A `fetch` whose first streamed answer can be broken off, with an error or with a clean close. */
function breakable() {
  const line = {
    break: undefined,
    async fetch(url, init) {
      const response = await fetch(url, init);
      if (!response.headers.get('content-type')?.includes('event-stream')) return response;
      const start = (controller) => {
        line.break = (isClean) =>
          isClean ? controller.terminate() : controller.error(new TypeError('terminated'));
      };
      return new Response(response.body!.pipeThrough(new TransformStream({ start })), response);
    },
  };
  return line;
}

/** A page whose chat is kept. `reload` gives a function that opens a new page on what is kept by then. */
async function keptChat(test, runner, saved?) {
  const archive = {
    name: randomUUID(),
    list: async () => [],
    load: async () => saved,
    save: async (_, session) => void (saved = structuredClone(session)),
    remove: async () => {},
  };
  const directory = createDirectory({ runner, archive });
  test.after(() => directory.close());
  const { id } = await directory.create({ id: 'chat' });
  const reload = async (words: string) => {
    const kept = await until(() => JSON.stringify(saved ?? '').includes(words) && saved);
    return () => keptChat(test, runner, kept);
  };
  return { ...open(test, { host: directory.open(id) }), reload };
}

describe("backend: 'langgraph'", () => {
  let model, server;
  before(async () => {
    model = await (await load('model.mjs')).startModel();
    // In a process of its own, because its workers never stop.
    const script = `const { startLangGraph } = await import('./langgraph-server.mjs');
      process.send((await startLangGraph()).url);`;
    const child = spawn(process.execPath, ['--input-type=module', '-e', script], {
      cwd: rig,
      env: { MODEL_URL: model.url, LANGSMITH_TRACING: 'false' },
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    server = { child };
    [server.url] = await Promise.race([once(child, 'message'), once(child, 'exit')]);
  });
  after(() => {
    server?.child.kill();
    model?.close();
  });
  const runnerFor = (assistant_id = 'agent', more = {}) =>
    httpRunner({ url: server.url, backend: 'langgraph', body: { assistant_id }, ...more });

  it('runs tools and subgraphs, and keeps one thread', async (test) => {
    const chat = open(test, { runner: runnerFor() });
    expect(outline(await chat.say('Weather')).slice(2)).to.eql([
      'get_weather {"city":"Oslo"} done: 18 °C',
      'The tool said: 18 °C',
    ]);
    expect(outline(await chat.say('Research'))[3]).to.eql(['Fjords are deep.']);
    expect(outline(await chat.say('Recall'))).to.eql(['Weather / Research / Recall']);
    expect(
      new Set(chat.now().messages.flatMap(({ native }) => native?.langgraph.threadId ?? [])).size,
    ).to.equal(1);
  });

  it('forks the thread for a regeneration', async (test) => {
    const chat = open(test, { runner: runnerFor() });
    for (const prompts of [['Recall'], ['Recall', 'Recall again']]) {
      const first = await chat.say(prompts.at(-1));
      await chat.session.dispatch({ type: 'regenerate' });
      await until(() => chat.now().messages.at(-1).id !== first.id);
      expect((await chat.ended()).text).to.equal(prompts.join(' / '));
    }
  });

  for (const [graph, approved, said] of [
    ['agent', true, 'answer true'],
    ['agent', false, 'answer false'],
    ['wrapped', true, 'answer true'],
    ['reviewed', true, 'booked for 2'],
    ['reviewed', false, 'Too late'],
  ]) {
    it(`resumes the graph "${graph}" after ${approved ? 'an approval' : 'a refusal'}`, async (test) => {
      const chat = open(test, { runner: runnerFor(graph) });
      await chat.session.send('Book');
      const ask = await chat.asked();
      expect(ask).to.deep.include({ kind: 'approval', name: 'book_table', input: { guests: 2 } });
      await chat.session.answer(ask.id, { approved, reason: approved ? undefined : 'Too late' });
      const reply = await chat.ended();
      const lines = outline(reply)
        .flat()
        .slice(graph === 'wrapped' ? 1 : 0);
      expect(lines).to.have.length(4);
      expect(lines[2]).to.include(approved ? 'done' : 'denied');
      expect(outline(reply).at(-1)).to.include('The tool said: ').and.include(said);
    });
  }

  it('continues from a breakpoint', async (test) => {
    const body = { assistant_id: 'agent', interrupt_before: ['tools'] };
    const chat = open(test, { runner: runnerFor('agent', { body }) });
    await chat.session.send('Weather');
    await chat.session.answer((await chat.asked()).id, { approved: true });
    expect((await chat.ended()).text).to.equal('Let me check. The tool said: 18 °C');
  });

  it("cancels the run on Stop, which ends the model's request, and goes on afterwards", async (test) => {
    const chat = open(test, { runner: runnerFor() });
    const { dropped } = model;
    await chat.session.send('Slow');
    await chat.heard('First half, ');
    await chat.session.stop();
    await until(() => model.dropped > dropped);
    expect((await chat.say('Recall')).text).to.equal('Slow / Recall');
    expect(chat.diagnostics).to.eql([]);
  });

  it('gives a result to a call that was stopped at its approval', async (test) => {
    const chat = open(test, { runner: runnerFor() });
    await chat.session.send('Book');
    await chat.asked();
    await chat.session.stop();
    const { native, text } = await chat.say('Recall');
    const state = await (
      await fetch(`${server.url}/threads/${native.langgraph.threadId}/state`)
    ).json();
    expect(state.values.messages.map(({ type }) => type)).to.eql([
      'human',
      'ai',
      'tool',
      'human',
      'ai',
    ]);
    expect([text, chat.diagnostics]).to.eql(['Book / Recall', []]);
  });

  for (const isClean of [true, false]) {
    it(`rejoins a run whose connection ${isClean ? 'closed' : 'broke'}`, async (test) => {
      const line = breakable();
      const chat = open(test, { runner: runnerFor('agent', { fetch: line.fetch }) });
      await chat.session.send('Slow');
      await chat.heard('First half, ');
      const first = line.break;
      first(isClean);
      await until(() => line.break !== first);
      model.release();
      expect(await chat.ended()).to.include({ text: 'First half, second half.', outcome: 'done' });
    });
  }

  it('takes the answer to an interrupt after a reload', async (test) => {
    const left = await keptChat(test, runnerFor());
    await left.session.send('Book');
    const chat = await (await left.reload('Book a table for 2?'))();
    await chat.session.answer((await chat.asked()).id, { approved: true });
    expect((await chat.ended()).text).to.equal('Let me check. The tool said: answer true');
  });

  for (const hasEnded of [false, true]) {
    it(`picks up a run that ${hasEnded ? 'ended during' : 'outlasts'} a reload`, async (test) => {
      const left = await keptChat(test, runnerFor());
      await left.session.send('Slow');
      const reopen = await left.reload('First half');
      if (hasEnded) await (model.release(), left.ended());
      const chat = await reopen();
      await until(() => chat.now().messages.length > 0);
      model.release();
      expect(await chat.ended()).to.include({ text: 'First half, second half.', outcome: 'done' });
    });
  }

  it('rejoins the run of the thread that a session is named after', async (test) => {
    const id = randomUUID();
    const first = open(test, { id, runner: runnerFor() });
    await first.session.send('Slow');
    await first.heard('First half, ');
    const second = open(test, { id, runner: runnerFor() });
    await second.session.dispatch({ type: 'resume' });
    await second.heard('First half, ');
    model.release();
    expect((await second.ended()).text).to.equal('First half, second half.');
  });

  it("fails in the server's words", async (test) => {
    expect((await open(test, { runner: runnerFor() }).say('Fail')).error.message).to.include(
      'overloaded',
    );
    expect((await open(test, { runner: runnerFor('nobody') }).say('Hi')).error.message).to.match(
      /assistant/i,
    );
  });
});

for (const version of ['0.3', '1.0']) {
  describe(`backend: 'a2a', with a ${version} server`, () => {
    let agent;
    before(async () => (agent = await (await load('a2a-server.mjs')).startA2a()));
    after(() => agent?.close());
    const chatAt = (test, route = version, more = {}) =>
      open(test, { runner: httpRunner({ url: `${agent.url}/${route}`, backend: 'a2a', ...more }) });

    for (const route of [version, `whole/${version}`]) {
      it(`keeps one context, and gives the next prompt to a task that asks, at /${route}`, async (test) => {
        const chat = chatAt(test, route);
        expect((await chat.say('Weather')).text).to.equal('First half, second half.');
        expect((await chat.say('Book')).text).to.equal('For how many?');
        expect(await chat.say('two')).to.include({ text: 'Booked for two.', outcome: 'done' });
        expect((await chat.say('Hi')).text).to.equal('Hello there.');
        expect((await chat.say('Fail')).error.message).to.equal('The model is overloaded.');
        expect(new Set(agent.contexts.splice(0)).size).to.equal(1);
      });
    }

    it('cancels the task on Stop', async (test) => {
      const chat = chatAt(test);
      await chat.session.send('Slow');
      await chat.heard('First half, ');
      await chat.session.stop();
      await until(() => agent.cancelled === 1);
      expect((await chat.say('Hi')).text).to.equal('Hello there.');
      expect(chat.diagnostics).to.eql([]);
    });

    it('rejoins a task whose connection broke', async (test) => {
      const line = breakable();
      const chat = chatAt(test, version, { fetch: line.fetch });
      await chat.session.send('Slow');
      await chat.heard('First half, ');
      const first = line.break;
      first(false);
      await until(() => line.break !== first);
      agent.release();
      expect(await chat.ended()).to.include({ text: 'First half, second half.', outcome: 'done' });
    });
  });
}
