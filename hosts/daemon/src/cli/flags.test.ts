import { describe, it } from 'node:test';
import { expect } from 'chai';
import { parseFlags } from './flags.js';

describe('flags', () => {
  it('default to the demo on loopback', () => {
    expect(parseFlags([], { OPENAI_API_KEY: 'k' })).to.include({
      host: '127.0.0.1',
      provider: undefined,
      allowPrivateFetch: false,
    });
  });

  it("take the named provider's key only, and need none for a server of one's own", () => {
    const flags = ['--provider=openai', '--model=m', '--base-url=http://127.0.0.1:9/v1'];
    expect(parseFlags(flags, { ANTHROPIC_API_KEY: 'other' }).provider.apiKey).to.equal(undefined);
    expect(parseFlags(flags, { OPENAI_API_KEY: 'key\r\n' }).provider.apiKey).to.equal('key');
  });

  it('need only the name of a preset and its usual key', () => {
    const env = { GEMINI_API_KEY: 'g', OPENROUTER_API_KEY: 'r', OPENAI_API_KEY: 'o' };
    const keyOf = (...flags) => parseFlags(['--provider', ...flags], env).provider.apiKey;
    expect(['gemini', 'openrouter', 'ollama'].map((name) => keyOf(name))).to.deep.equal([
      'g',
      'r',
      undefined,
    ]);
    expect(keyOf('openai-responses', '--model=m')).to.equal('o');
  });

  it("give a run's budget", () => {
    const line =
      '--max-model-calls 9 --max-tool-calls 8 --max-mb 7 --max-model-mb .5 --max-cost 2.5';
    expect(parseFlags(line.split(' '), {}).budget).to.deep.equal({
      modelCalls: 9,
      toolCalls: 8,
      bytes: 7e6,
      modelBytes: 5e5,
      cost: 2.5,
    });
  });

  const mistakes = {
    '--max-cost 0': '--max-cost is a number',
    '--max-tool-calls 1.5': 'a whole number',
    '--max-mb 5 --acp x': '--max-mb does not apply',
    '--provider gemini': 'Set GEMINI_API_KEY',
    '--provider openai-responses --model m': 'Set OPENAI_API_KEY',
    '--provider ollama --timeout soon': '--timeout is a number',
    '--provider ollama --context-tokens 64k': '--context-tokens is a number',
    '--provider ollama --prices 3': 'two to four numbers',
    '--port 70000': '0 to 65535',
    '--data=': '--data needs a value',
    '--model m': 'need --provider',
    '--provider acme --model m': 'anthropic or openai',
    '--provider openai': 'needs --model',
    '--provider anthropic --model m': 'ANTHROPIC_API_KEY',
    '--provider openai --model m --base-url localhost:1': 'http or https',
    '--provider openai --model m --acp x': 'not both',
    '--mcp f --acp x': '--mcp does not apply',
    '--mcp-sandbox 4681': 'needs --mcp',
    '--mcp f --mcp-sandbox localhost': 'a port, or an http',
    '--allow-origin *': 'not an origin',
  };
  for (const [line, cause] of Object.entries(mistakes)) {
    it(`refuse ${line}`, () => expect(() => parseFlags(line.split(' '), {})).to.throw(cause));
  }
});
