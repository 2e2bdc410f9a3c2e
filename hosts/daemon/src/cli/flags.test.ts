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

  const mistakes = {
    '--port 70000': '0 to 65535',
    '--data=': '--data needs a value',
    '--model m': 'need --provider',
    '--provider acme --model m': 'anthropic or openai',
    '--provider openai': 'needs --model',
    '--provider anthropic --model m': 'ANTHROPIC_API_KEY',
    '--provider openai --model m --base-url localhost:1': 'http or https',
    '--provider openai --model m --acp x': 'not both',
    '--allow-origin *': 'not an origin',
  };
  for (const [line, cause] of Object.entries(mistakes)) {
    it(`refuse ${line}`, () => expect(() => parseFlags(line.split(' '), {})).to.throw(cause));
  }
});
