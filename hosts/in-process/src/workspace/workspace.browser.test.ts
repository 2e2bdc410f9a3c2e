import { expect } from 'chai';
import { openBrowserWorkspace } from './index.js';

const fresh = () => `workspace-${crypto.randomUUID()}`;
const failure = (promise: Promise<unknown>) =>
  promise.then(
    () => 'It succeeded.',
    (error) => error.message,
  );

describe('the browser workspace', () => {
  it('is seeded once, and keeps exact texts when opened again', async () => {
    const name = fresh();
    const first = await openBrowserWorkspace(name, { a: 'a', 'd/b': 'b' });
    await first.write([
      { path: './d/new', before: null, after: '\uFEFFx\r\n' },
      { path: 'a', before: 'a', after: null },
    ]);
    const second = await openBrowserWorkspace(name, { a: 'again' });
    expect([await second.list(), await second.read('d/new')]).to.eql([
      ['d/b', 'd/new'],
      '\uFEFFx\r\n',
    ]);
  });

  it('writes nothing unless all of it can be written', async () => {
    const workspace = await openBrowserWorkspace(fresh(), { a: 'a' });
    const refusals = {
      a: /a has changed/,
      'a/b': /a is a file/,
      '../b': /outside the root/,
      '.git/x': /\.git/,
    };
    for (const [path, message] of Object.entries(refusals)) {
      const changes = ['fine', path].map((path) => ({ path, before: null, after: '' }));
      expect(await failure(workspace.write(changes))).to.match(message);
    }
    expect(await workspace.list()).to.eql(['a']);
  });

  it('lets one of two tabs win', async () => {
    const name = fresh();
    const tabs = [await openBrowserWorkspace(name, { a: 'a' }), await openBrowserWorkspace(name)];
    const results = await Promise.allSettled(
      tabs.map((tab, index) => tab.write([{ path: 'a', before: 'a', after: `tab ${index}` }])),
    );
    expect(results.map(({ status }) => status)).to.eql(['fulfilled', 'rejected']);
    expect(await tabs[1].read('a')).to.equal('tab 0');
  });

  it('refuses the database of a newer version', async () => {
    const name = fresh();
    await new Promise((resolve) => (indexedDB.open(name, 99).onsuccess = resolve));
    expect(await failure(openBrowserWorkspace(name))).to.contain('a newer liveturn');
  });
});
