// The fixtures are recordings of each agent on a scripted model, with long lists and descriptions cut.
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { createAcpReader } from '../../index.js';
import { read } from '../../testing/streams.js';

const recording = (name: string) =>
  readFileSync(new URL(`./fixtures/${name}.ndjson`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const [gemini, codex] = ['gemini-cli-0.72.0', 'codex-acp-2.13.0'].map(recording);

const valuesOf = ({ settings }) => Object.fromEntries(settings.map(({ id, value }) => [id, value]));

function readerAfter([{ result }]) {
  const reader = createAcpReader();
  reader.result(result);
  return reader;
}

describe('Gemini CLI', () => {
  it('gives its lists, the model that answered, and usage whose input includes the cache', async () => {
    const reply = await read(gemini);
    const { info } = reply.conversation;
    expect([info.model, info.models[0], valuesOf(info)]).to.deep.equal([
      'auto',
      { value: 'auto', label: 'Auto' },
      { mode: 'default' },
    ]);
    expect(reply).to.deep.include({ text: 'Done.', model: 'gemini-3.8-flash', outcome: 'done' });
    expect(reply.usage).to.include({ inputTokens: 7200, cachedInputTokens: 1200 });
    expect(reply.of('tool')[0].output).to.match(/^one\s+two$/);
  });

  it('is told of a choice by the older requests, and announces a mode as text', () => {
    const reader = readerAfter(gemini);
    const model = { value: 'gemini-2.5-pro' };
    expect([model, { settingId: 'mode', value: 'plan' }].map(reader.requestFor)).to.deep.equal([
      { method: 'session/set_model', params: { modelId: 'gemini-2.5-pro' } },
      { method: 'session/set_mode', params: { modeId: 'plan' } },
    ]);
    expect(reader.chosen(model, {})[0].info.model).to.equal('gemini-2.5-pro');
    const say = (text) =>
      reader.update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
    expect(say('[MODE_UPDATE] plan').map(({ info }) => valuesOf(info))).to.eql([{ mode: 'plan' }]);
    expect(say('[MODE_UPDATE] unheard-of')[0].type).to.equal('message.delta');
  });
});

describe('Codex', () => {
  it("gives a command's output and exit code, a plan, and usage whose input leaves out the cache", async () => {
    const reply = await read(codex);
    const [counted, failed, opened] = reply.of('tool');
    expect(counted).to.include({ state: 'done', liveOutput: 'one\ntwo\n' });
    expect(failed).to.include({ state: 'failed', liveOutput: 'bad\n', error: 'Exit code 3' });
    expect(opened).to.include({ kind: 'read', output: 'hello\n' });
    expect(reply.of('plan')[0].entries).to.deep.equal([{ text: 'Count', status: 'in-progress' }]);
    expect(reply.usage).to.include({ inputTokens: 8400, cachedInputTokens: 1400 });
    expect(reply.conversation.info.context).to.deep.equal({ used: 1230, size: 258_400 });
  });

  it('offers each thing once, though it sends the older lists beside its options', () => {
    const { offer, requestFor } = readerAfter(codex);
    expect(offer.models.map(({ value }) => value)).to.deep.equal(['gpt-6.2-sol', 'gpt-5.5']);
    expect(offer.settings.map(({ id, prominent }) => (prominent ? `${id}!` : id))).to.deep.equal([
      'reasoning_effort',
      'fast-mode',
      'mode!',
      'collaboration_mode',
    ]);
    expect(requestFor({ value: 'gpt-5.5' })).to.deep.equal({
      method: 'session/set_config_option',
      params: { configId: 'model', value: 'gpt-5.5' },
    });
  });
});

describe('an ACP option', () => {
  it('may have its choices in groups, and is left out if it is not a list', () => {
    const options = [{ group: 'a', name: 'Fast', options: [{ value: 'x', name: 'X' }, null] }];
    const configOptions = [
      { id: 'm', category: 'model', currentValue: 'x', options },
      { id: 'flag', type: 'boolean', currentValue: true },
    ];
    expect(readerAfter([{ result: { configOptions } }]).offer).to.deep.equal({
      model: 'x',
      models: [{ value: 'x', label: 'X', group: 'Fast' }],
      settings: [],
    });
  });
});
