import { describe, it } from 'node:test';
import { expect } from 'chai';
import { read } from '../../testing/streams.js';

const snapshot = () => ({ list: ['a', 'b'], count: 1, nested: { x: 1, y: 2 } });
const first = { op: 'replace', path: '/count', value: 2 };

async function patched(...patches) {
  const events = [
    { type: 'STATE_SNAPSHOT', snapshot: snapshot() },
    ...patches.map((delta) => ({ type: 'STATE_DELTA', delta })),
  ];
  const before = JSON.stringify(events);
  const { conversation, diagnostics } = await read(events);
  expect(JSON.stringify(events)).to.equal(before);
  return { state: conversation.info.state, diagnostics };
}

describe("AG-UI's state", () => {
  it('is patched without a change to the snapshot or the patch', async () => {
    const { state, diagnostics } = await patched([
      { op: 'test', path: '/nested', value: { y: 2, x: 1 } },
      { op: 'add', path: '/more', value: [] },
      { op: 'move', from: '/list/0', path: '/more/-' },
    ]);
    expect([state, diagnostics]).to.deep.equal([{ ...snapshot(), list: ['b'], more: ['a'] }, []]);
  });

  const faults = {
    'a name for an index': { op: 'remove', path: '/list/name' },
    'an index past the end': { op: 'add', path: '/list/9', value: 1 },
    'a path through a number': { op: 'add', path: '/count/x', value: 1 },
    'a path with no slash': { op: 'replace', path: 'count', value: 1 },
    'a missing source': { op: 'move', from: '/nothing', path: '/count' },
    'a prototype': { op: 'add', path: '/__proto__/isPolluted', value: true },
  };
  for (const [name, fault] of Object.entries(faults)) {
    it(`stays whole after a patch with ${name}, which is reported`, async () => {
      const { state, diagnostics } = await patched(
        [first, fault],
        [{ op: 'remove', path: '/list/0' }],
      );
      expect(state).to.deep.equal({ ...snapshot(), list: ['b'] });
      expect(diagnostics).to.have.length(1);
      expect(diagnostics[0].message).to.contain('its patch failed');
      expect({}).not.to.have.property('isPolluted');
    });
  }
});
