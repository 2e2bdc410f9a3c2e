import { describe, it } from 'node:test';
import { expect } from 'chai';

describe('the entries of the elements', () => {
  it('import without a DOM, and register only from define', async () => {
    const { AgentChat, DiffPanel } = await import('./index.js');
    expect(customElements.get('agent-chat')).to.equal(undefined);
    await import('./define.js');
    expect(customElements.get('agent-chat')).to.equal(AgentChat);
    expect(await customElements.whenDefined('diff-panel')).to.equal(DiffPanel);
  });
});
