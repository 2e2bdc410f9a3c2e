import { describe, it } from 'node:test';
import { expect } from 'chai';
import * as z from 'zod';
import { createAgent, defineTool, parseQuirks, providerModels, providerPresets } from '#agent';
import { chatWith } from '#agent/testing/chat.js';
import { dialects, image } from '../support/provider-rules.js';
import { startProvider } from '../support/strict-provider.js';
import { until } from '../support/until.js';
import { call, noticesOf, openSession, partsOf, textOf, tool } from './session.js';

const read = call('read', { path: 'notes.txt' });
const write = call('write', { path: 'new.txt', content: 'x\n' });
const refused = (status, body?) => ({ instead: { status, body } });

describe('OpenAI', () => {
  it('gets each reasoning item and phase back on Responses, and stores nothing', async (test) => {
    const { server, send } = await openSession(test, 'openai-responses', [
      { ...read, text: 'Looking.' },
    ]);
    await send('One');
    expect(textOf(await send('Two'))).to.equal('Fine.');
    const { input, store } = server.requests.at(-1).body;
    expect(input.map(({ type, role, phase }) => phase ?? role ?? type)).to.deep.equal([
      'user',
      'reasoning',
      'commentary',
      'function_call',
      'function_call_output',
      'reasoning',
      'final_answer',
      'user',
    ]);
    expect(input[1].summary.map(({ text }) => text).join('')).to.equal('I need read.');
    expect([store, server.refusals()]).to.deep.equal([false, 0]);
  });

  it('answers on Responses with a model that does not reason', async (test) => {
    const { send } = await openSession(test, 'openai-responses', [read], {
      client: { model: 'plain' },
    });
    expect(textOf(await send('One'))).to.equal('Fine.');
  });

  it('takes tools on Chat Completions with reasoning off, and the user hears of the better flag once', async (test) => {
    const { server, send } = await openSession(test, 'openai', [read]);
    const replies = [await send('One'), await send('Two')];
    const notices = replies.flatMap((reply) => noticesOf(reply, 'quirk'));
    expect(replies.map(textOf)).to.deep.equal(['Fine.', 'Fine.']);
    expect(notices).to.have.length(1);
    expect(notices[0].text).to.include('--provider openai-responses');
    expect(server.refusals()).to.equal(1);
  });
});

describe("Claude's thinking", () => {
  it('stays valid through patches, notes, an undo and a restart, each of which the model hears of', async (test) => {
    const session = await openSession(test, 'anthropic', [
      write,
      call('mem', { action: 'add', text: 'Tabs.' }),
    ]);
    const { server, engine, roster } = session;
    await session.start('One');
    await session.answer({ approved: true });
    await session.reply();
    await engine.dispatch({ type: 'patch.undo', patchId: engine.conversation.patches[0].id });
    await roster.memory('assistant', { action: 'clear' });
    await session.restart();
    await session.send('Two', { id: 'two' });
    expect(JSON.stringify(server.requests.at(-1).body.messages.at(-1)))
      .to.include('was undone')
      .and.include('(empty)');
    await session.send('Three', { id: 'three' });

    expect(server.refusals()).to.equal(0);
    expect(server.sent().match(/"signature"/g)).to.have.length(4);
    expect(server.sent().match(/was applied|was undone/g)).to.deep.equal([
      'was applied',
      'was undone',
    ]);
    for (const [index, { body }] of server.requests.slice(1).entries()) {
      const { messages, system } = server.requests[index].body;
      expect([body.system, body.messages.slice(0, messages.length)]).to.deep.equal([
        system,
        messages,
      ]);
    }
  });

  it("hears of news in the middle of a run, with the last tool's result", async (test) => {
    const meddle = ({ memory }) =>
      tool('meddle', async () => void (await memory({ action: 'add', text: 'From outside.' })));
    const { server, send } = await openSession(test, 'anthropic', [call('meddle'), read], {
      tools: [meddle],
    });
    await send('Go');
    expect(server.requests[1].body.messages.at(-1).content[0].content).to.include('From outside.');
    expect(server.refusals()).to.equal(0);
  });

  for (const change of [{ agent: 'reviewer' }, { agent: 'scribe' }, { model: 'small' }]) {
    it(`is left out from before a change to ${Object.values(change)}, and kept from after it`, async (test) => {
      const { server, send, update } = await openSession(test, 'anthropic');
      await send('One');
      await update(change);
      await send('Two');
      await send('Three');
      expect([server.refusals(), server.sent().match(/"signature"/g).length]).to.deep.equal([0, 1]);
    });
  }

  it('is dropped, once, when the server refuses it for a change that nothing announced', async (test) => {
    const server = await startProvider('anthropic', read, read);
    test.after(server.close);
    const prompt = () => (server.requests.length === 0 ? 'First.' : 'Second.');
    const { send } = chatWith(createAgent({ model: providerModels(server.options)(), prompt }));
    expect(textOf(await send('Go'))).to.equal('Fine.');
    expect([server.refusals(), server.sent().match(/"signature"/g).length]).to.deep.equal([1, 1]);
    expect(server.requests.at(-1).body.thinking.type).to.equal('adaptive');
  });
});

describe("Anthropic's cache", () => {
  it('gives at least 85% of the input of 40 calls, and the cost counts its reads and writes', async (test) => {
    const turns = Array.from(
      { length: 39 },
      (_, n) =>
        [
          read,
          call('write', { path: `${n}.txt`, content: 'x' }),
          call('mem', { action: 'add', text: `Note ${n}` }),
        ][n % 3],
    );
    const { server, engine, send } = await openSession(test, 'anthropic', turns, {
      files: { 'notes.txt': 'A line of notes.\n'.repeat(200) },
      client: { prices: { input: 4, output: 20, cachedInput: 0.4 } },
    });
    await engine.dispatch({ type: 'patch.allow-all', allowed: true });
    const { inputTokens, cachedInputTokens, cacheWriteTokens, cost } = (await send('Go')).usage;
    test.diagnostic(
      `${((100 * cachedInputTokens) / inputTokens).toFixed(1)}% of ${inputTokens} tokens`,
    );
    expect(server.requests).to.have.length(40);
    expect(cachedInputTokens / inputTokens).to.be.at.least(0.85);
    const plain = inputTokens - cachedInputTokens - cacheWriteTokens;
    expect(cacheWriteTokens).to.be.above(0);
    expect(cost.amount).to.be.closeTo(
      (plain * 4 + cachedInputTokens * 0.4 + cacheWriteTokens * 5 + 2000 * 20) / 1e6,
      1e-9,
    );
  });
});

describe('half of an emoji', () => {
  it('does not end a session', async (test) => {
    const files = { 'a.txt': `a${'🙂'.repeat(200)}` };
    const { send } = await openSession(test, 'anthropic', [call('search', { query: 'a' })], {
      files,
    });
    expect(textOf(await send('Go'))).to.equal('Fine.');
  });
});

describe('a refused file', () => {
  for (const dialect of Object.keys(dialects)) {
    it(`becomes a line that names it on ${dialect}, and other images are still sent`, async (test) => {
      const session = await openSession(test, dialect);
      const [early, good, late] = ['early.png', 'good.png', 'late.png'].map((name) => image(name));
      await session.send('One', { files: [early] });
      const reply = await session.send('Two', {
        files: [image('a.png', 'BAD a'), good, image('b.png', 'BAD b')],
      });
      expect(textOf(reply)).to.equal('Fine.');
      expect(
        noticesOf(reply, 'attachment').map(({ text }) => /"(.*)"/.exec(text)[1]),
      ).to.have.members(['a.png', 'b.png']);
      const before = session.server.requests.length;
      await session.send('Three', { files: [late] });
      expect(session.server.requests).to.have.length(before + 1);
      expect(session.server.sent()).to.include('a.png\\" was refused');
      for (const { url } of [early, good, late])
        expect(session.server.sent()).to.include(url.split(',')[1]);
    });
  }

  it('may be one that passed before, when the server points at it', async (test) => {
    const { server, send } = await openSession(test, 'anthropic');
    const ten = (round) => Array.from({ length: 10 }, (_, n) => image(`${round}-${n}.png`));
    await send('One', { files: [image('wide.png', 'BIG')] });
    await send('Two', { files: ten(1) });
    const notices = noticesOf(await send('Three', { files: ten(2) }), 'attachment');
    expect(notices.map(({ text }) => text).join()).to.match(
      /^The provider refused "wide.png"[^"]*$/,
    );
    expect([server.refusals(), server.sent().match(/"image"/g).length]).to.deep.equal([1, 20]);
  });

  it('is the largest one when the request is too large', async (test) => {
    const { server, send } = await openSession(test, 'anthropic', [refused(413)]);
    const reply = await send('One', {
      files: [image('huge.png', 'x'.repeat(50_000)), image('tiny.png')],
    });
    expect(noticesOf(reply, 'attachment')[0].text).to.include('huge.png');
    expect(server.sent().match(/"image"/g)).to.have.length(1);
  });

  it('is not blamed when leaving it out does not help', async (test) => {
    const vague = refused(400, { error: { message: 'Something about a file' } });
    const { server, send } = await openSession(test, 'ollama', [vague, vague]);
    const reply = await send('One', { files: [image('a.png')] });
    expect([reply.error.message, reply.parts]).to.deep.equal(['Something about a file', []]);
    await send('Two');
    expect(server.sent()).to.include('image_url');
  });
});

describe('a history that is too long', () => {
  const overflows = {
    Groq: refused(400, {
      error: { message: 'Please reduce the length of the messages or completion.' },
    }),
    'llama.cpp': refused(500, {
      error: { message: 'the request exceeds the available context size' },
    }),
    'a bare 413': refused(413),
    'a bare 400': refused(400),
  };
  for (const [name, overflow] of Object.entries(overflows)) {
    it(`is summarised and answered after ${name}`, async (test) => {
      const { send } = await openSession(test, 'ollama', [{ text: 'First.' }, overflow]);
      await send('One');
      const reply = await send('Two');
      expect([textOf(reply), noticesOf(reply, 'compaction')[0].detail]).to.deep.equal([
        'Fine.',
        'The gist.',
      ]);
    });
  }

  for (const dialect of Object.keys(dialects).filter((name) => name !== 'ollama')) {
    it(`is summarised and answered on ${dialect}, though it is many times the window`, async (test) => {
      const { server, send } = await openSession(test, dialect, [{ text: 'word '.repeat(20_000) }]);
      server.window = 3000;
      await send('One');
      const reply = await send('Two');
      expect([textOf(reply), noticesOf(reply, 'compaction').length]).to.deep.equal(['Fine.', 1]);
    });
  }

  it('is not suspected for a rate limit that speaks of tokens', async (test) => {
    const limit = {
      instead: {
        status: 429,
        body: { error: { message: 'Too many tokens per minute' } },
        headers: { 'retry-after': '3600' },
      },
    };
    const { send } = await openSession(test, 'ollama', [{ text: 'First.' }, limit]);
    await send('One');
    expect((await send('Two')).error.message).to.equal('Too many tokens per minute');
  });

  it('brings one notice when Ollama drops it without a word, and none while it fits', async (test) => {
    const files = { 'notes.txt': 'A line of notes.\n'.repeat(2500) };
    const { server, send } = await openSession(test, 'ollama', [read, { text: 'Read.' }, read], {
      files,
    });
    expect(noticesOf(await send('One'), 'truncation')).to.deep.equal([]);
    server.window = 4096;
    const notices = noticesOf(await send('Two'), 'truncation');
    expect(notices).to.have.length(1);
    expect(notices[0].text).to.include('OLLAMA_CONTEXT_LENGTH').and.include('4,096');
  });
});

describe('a reply that is refused or cut short', () => {
  for (const dialect of ['anthropic', 'openai-responses', 'mistral']) {
    for (const stop of ['refusal', 'max_tokens']) {
      it(`runs none of its tools after ${stop} on ${dialect}, and the next message works`, async (test) => {
        let runs = 0;
        const { server, send } = await openSession(test, dialect, [{ ...call('launch'), stop }], {
          tools: [tool('launch', () => ++runs)],
        });
        const reply = await send('Go');
        expect([runs, server.requests.length - server.refusals(), reply.outcome]).to.deep.equal([
          0,
          1,
          'done',
        ]);
        expect(partsOf(reply, 'tool')[0].error).to.include('Not run');
        if (dialect === 'anthropic' && stop === 'refusal')
          expect(noticesOf(reply, 'refusal')[0].text).to.equal('This could do harm.');
        expect(textOf(await send('Then this'))).to.equal('Fine.');
      });
    }
  }
});

describe('servers that speak Chat Completions', () => {
  it('DeepSeek gets its reasoning on every assistant message', async (test) => {
    const { server, send } = await openSession(test, 'deepseek', [
      { thinking: 'Hm.', text: 'First.' },
      { text: 'Second.' },
    ]);
    for (const prompt of ['One', 'Two', 'Three'])
      expect((await send(prompt)).outcome).to.equal('done');
    expect(server.sent()).to.include('"reasoning_content":"Hm."');
    expect(server.refusals()).to.equal(1);
  });

  it('Mistral gets no field that it refuses, and a reply between a stopped tool and the next prompt', async (test) => {
    let hasStarted = false;
    const slow = tool('slow', () => new Promise(() => (hasStarted = true)));
    const { server, start, stop, send } = await openSession(test, 'mistral', [call('slow')], {
      tools: [slow],
    });
    await start('One');
    await until(() => hasStarted);
    await stop();
    expect(textOf(await send('Two'))).to.equal('Fine.');
    expect(
      server.requests
        .at(-1)
        .body.messages.map(({ role }) => role)
        .slice(-3),
    ).to.deep.equal(['tool', 'assistant', 'user']);
    expect(server.sent()).to.not.match(/reasoning_content|stream_options/);
  });

  it('Mistral names a field that it refuses and that the user asked for', async (test) => {
    const { send } = await openSession(test, 'mistral', [], { client: { body: { top_k: 1 } } });
    expect((await send('Go')).error.message).to.equal(
      'Extra inputs are not permitted (body.top_k)',
    );
  });

  it("Gemini gets a tool's schema without the keyword that it refuses, which is still checked", async (test) => {
    const wait = defineTool(z.object({ seconds: z.number().positive() }), {
      name: 'wait',
      description: 'Waits',
      run: () => 'Waited',
    });
    const { send } = await openSession(test, 'gemini', [call('wait', { seconds: 0 })], {
      tools: [wait],
    });
    const reply = await send('Go');
    expect([textOf(reply), partsOf(reply, 'tool')[0].state]).to.deep.equal(['Fine.', 'failed']);
  });

  it("OpenRouter shows the provider's own message", async (test) => {
    const { send } = await openSession(test, 'openrouter', [
      refused(400, {
        error: {
          message: 'Provider returned error',
          metadata: { raw: '{"message":"Out of stock"}' },
        },
      }),
    ]);
    expect((await send('Go')).error.message).to.equal('Provider returned error: Out of stock');
  });

  it("a user's own rows change a request and explain a refusal", async (test) => {
    const quirks = parseQuirks([
      { rejection: 'needs a seed', body: { seed: 7 } },
      { rejection: 'brain is full', means: 'overflow' },
      { model: '^other$', body: { never: true } },
    ]);
    const turns = [
      refused(400, { error: 'It needs a SEED' }),
      { text: 'First.' },
      refused(400, { error: 'My brain is full' }),
    ];
    const { server, send } = await openSession(test, 'ollama', turns, { client: { quirks } });
    await send('One');
    expect(noticesOf(await send('Two'), 'compaction')).to.have.length(1);
    expect(server.requests.at(-1).body).to.include({ seed: 7 }).and.not.have.property('never');
    expect(() => parseQuirks([{ rejection: '(' }])).to.throw('quirks[0].rejection');
  });
});

describe('the choice of model', () => {
  it('is offered once the list has come, holds up no prompt, and outlasts a restart', async (test) => {
    let release;
    const listed = new Promise((resolve) => (release = resolve));
    const client = {
      fetch: async (url, init) => (url.endsWith('/models') && (await listed), fetch(url, init)),
    };
    const session = await openSession(test, 'anthropic', [], { client });
    expect(textOf(await session.send('One'))).to.equal('Fine.');
    release();
    expect(await until(() => session.engine.conversation.info.models)).to.deep.equal([
      { value: '', label: 'large' },
      { value: 'small' },
      { value: 'plain' },
    ]);
    await session.update({ model: 'small' });
    const { usage } = await session.send('Two');
    expect(session.engine.conversation.info.context).to.deep.equal({
      used: usage.inputTokens + 50,
      size: 200_000,
    });
    await session.restart();
    expect((await session.send('Three', { id: 'three' })).model).to.equal('small');
  });

  it("leaves the meter to the session's own agent", async (test) => {
    const { engine, start } = await openSession(test, 'ollama', [
      call('agent', { task: 'word '.repeat(9000) }),
      { text: 'Done.' },
      { text: 'So', then: 'hang' },
    ]);
    await start('Go');
    await until(() => textOf(engine.conversation.live) === 'So');
    expect(engine.conversation.info.context.used).to.be.below(3000);
  });

  it('has an address for each preset', () => {
    expect(
      ['gemini', 'openrouter', 'ollama', 'openai-responses'].map(
        (name) => providerPresets[name].baseUrl,
      ),
    ).to.deep.equal([
      'https://generativelanguage.googleapis.com/v1beta/openai',
      'https://openrouter.ai/api/v1',
      'http://127.0.0.1:11434/v1',
      'https://api.openai.com/v1',
    ]);
  });
});

describe('a prompt that steers', () => {
  for (const dialect of Object.keys(dialects)) {
    it(`reaches ${dialect} after the step's results, in a history that only grows`, async (test) => {
      const steer = () => session.start('Shorter, please', { steer: true }).then(() => 'Ran');
      const session = await openSession(test, dialect, [call('slow'), read], {
        tools: [tool('slow', steer)],
      });
      await session.send('One');
      const { messages } = session.engine.conversation;
      expect(messages.map(textOf)).to.deep.equal(['One', '', 'Shorter, please', 'Fine.']);
      await session.send('Two');

      // The mark for the cache moves with each request.
      const plain = (key, value) => (key === 'cache_control' ? undefined : value);
      const sent = session.server.requests
        .filter(({ isRefused }) => !isRefused)
        .map(({ body }) => JSON.stringify(body.messages ?? body.input, plain).slice(0, -1));
      expect(sent.map((text) => text.split('Shorter, please').length - 1)).to.deep.equal([
        0, 1, 1, 1,
      ]);
      for (const at of [1, 2, 3]) expect(sent[at]).to.include(sent[at - 1]);
    });
  }
});
