import { describe, it } from 'node:test';
import { expect } from 'chai';
import { mergeState } from '../engine/merge-state.js';
import { createEngine, createSession, extendEngine } from '../index.js';
import { manualRunner, settle } from '../testing/manual-runner.js';

const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((id) => ({ id }));
const ticked = { id: 'a', done: true };

describe('joining two changes of a state', () => {
  // The base, ours, theirs, the result, and the paths that clash.
  // prettier-ignore
  const cases = {
    'different fields': [{ x: 1, y: 1 }, { x: 2, y: 1 }, { x: 1, z: 3 }, { x: 2, z: 3 }],
    'fields of no state': [undefined, { x: 1 }, { y: 2 }, { x: 1, y: 2 }],
    'keys in another order': [{ x: 1, y: 2 }, null, { y: 2, x: 1 }, null],
    'items by id': [[a, b], [ticked, b, c], [a, d], [ticked, d, c]],
    'our move and their addition': [[a, b], [b, a], [a, b, c], [b, a, c]],
    'their move and our addition': [[a, b], [a, b, c], [b, a], [b, a, c]],
    'two additions at the end': [[1], [1, 2], [1, 3], [1, 3, 2]],
    'different places': [[1, 2, 3], [5, 2, 3], [1, 2, 9], [5, 2, 9]],
    'one value': [{ x: 1 }, { x: 2 }, { x: 3 }, { x: 2 }, ['/x']],
    'one place': [[1, 2], [5, 2], [7, 2], [5, 2], ['/']],
    'an edit of what they removed': [[a], [ticked], [], [ticked], ['/a']],
  };
  for (const [name, [base, ours, theirs, joined, conflicts = []]] of Object.entries(cases)) {
    it(name, () => {
      const paths = [];
      expect([mergeState(base, ours, theirs, (path) => paths.push(path)), paths]).to.eql([
        joined,
        conflicts,
      ]);
    });
  }
});

describe('session.setState', () => {
  it("reaches the next request, and outlasts the agent's states, with one notice of a clash", async () => {
    const { runner, runs } = manualRunner();
    const session = createSession({ runner });
    void session.setState({ title: 'List', items: [a] });
    await session.send('Go');
    await settle();
    expect(runs[0].request.info.state).to.eql({ title: 'List', items: [a] });
    const agentSets = (state) => runs[0].output.next({ type: 'session.updated', info: { state } });
    await session.setState({ title: 'Mine', items: [b] });
    for (const title of ['List', 'Th', 'Theirs', 'Theirs']) agentSets({ title, items: [a, c] });
    const { info, live } = session.state.conversation;
    expect(info.state).to.eql({ title: 'Mine', items: [c, b] });
    expect(live.parts.map(({ topic, detail }) => [topic, detail])).to.eql([
      ['state-conflict', '/title'],
    ]);
    // Once it has seen the edit, the agent may change it.
    expect(runs[0].context.takeState()).to.equal(info.state);
    agentSets({ items: [c] });
    expect(session.state.conversation.info.state).to.eql({ items: [c] });
  });

  it('shows the latest edit while a slow host catches up, and takes back one that it refuses', async () => {
    const engine = createEngine({ runner: () => [] });
    const waiting = [];
    const dispatch = (command) =>
      new Promise((resolve, reject) =>
        waiting.push({ accept: () => resolve(engine.dispatch(command)), reject }),
      );
    const session = createSession({ host: extendEngine(engine, { dispatch }) });
    const shown = () => session.state.conversation.info.state;
    const edits = ['a', 'ab', 'abc'].map((text) =>
      session.setState(text).catch(({ message }) => message),
    );
    for (const index of [0, 1]) {
      waiting[index].accept();
      await edits[index];
      expect(shown()).to.equal('abc');
    }
    waiting[2].reject(new Error('No'));
    expect([await edits[2], shown()]).to.eql(['No', 'ab']);
  });

  it('names what is wrong with a state that cannot be kept', async () => {
    const session = createSession({ runner: () => [] });
    const refusals = await Promise.all(
      [undefined, 1n, 'x'.repeat(1_000_001)].map((state) =>
        session.setState(state).catch(({ message }) => message),
      ),
    );
    expect(refusals.join()).to.match(/state: .*plain JSON.*shared state can be at most/);
  });
});
