import { expect } from 'chai';
import type { Store } from '#agent';

const summary = (id: string, more = {}) => ({
  id,
  createdAt: 1,
  updatedAt: 1,
  activity: 'idle',
  ...more,
});
const event = (seq: number, delta = 'x', epoch = 1) => ({
  type: 'message.delta',
  kind: 'text',
  delta,
  epoch,
  seq,
  time: 0,
});
const write = (id: string, events, more = {}) => ({
  summary: summary(id),
  from: events[0],
  events,
  searchText: '',
  ...more,
});

async function readAll(store: Store, id: string) {
  const events = [];
  let position;
  do {
    const page = await store.readLog(id, position);
    events.push(...page.events);
    position = page.next;
  } while (position);
  return events;
}

/** What every store does. `own` makes a session writable, where that takes a lease. */
export function storeContract(
  it,
  open: () => Promise<{ store: Store; own?(id: string): Promise<unknown> }>,
) {
  function check(
    name: string,
    test: (store: Store, create: (id: string, more?) => Promise<void>) => Promise<void>,
  ) {
    it(name, async () => {
      const { store, own } = await open();
      const create = async (id, more) =>
        void (await store.create(summary(id, more)), await own?.(id));
      await test(store, create).finally(() => store.close());
    });
  }

  check('creates a session once', async (store, create) => {
    await create('a', { title: 'First' });
    expect(await store.create(summary('a', { title: 'Second' }))).to.include({ title: 'First' });
    expect(await store.get('b')).to.equal(undefined);
  });

  check('gives back a long log in order, with any text in it intact', async (store, create) => {
    await create('a');
    const first = Array.from({ length: 1200 }, (_, index) => event(index + 1));
    const second = [event(1, "NUL \0, half \ud83d, quote ' and 🙂", 1_800_000_000_000)];
    await store.write([write('a', first), write('a', second, { searchText: 'half \ud83d' })]);
    expect(await readAll(store, 'a')).to.deep.equal([...first, ...second]);
  });

  check(
    'replaces the end of a log, so that a repeated write changes nothing',
    async (store, create) => {
      await create('a');
      const compact = write('a', [event(3, 'yz')], { from: { epoch: 1, seq: 2 } });
      await store.write([write('a', [event(1), event(2, 'y'), event(3, 'z')]), compact]);
      await store.write([compact]);
      expect(await readAll(store, 'a')).to.deep.equal([event(1), event(3, 'yz')]);
    },
  );

  check('lists by last use, in pages, by kind and by search', async (store, create) => {
    const sessions = [
      summary('a', { updatedAt: 5, title: 'ÉCLAIR' }),
      summary('b', { updatedAt: 9 }),
      summary('c', { updatedAt: 7, loop: { number: 1 } }),
    ];
    for (const session of sessions) {
      await create(session.id);
      await store.write([
        write(session.id, [event(1)], {
          summary: session,
          searchText: session.id === 'b' ? '100% sure' : '',
        }),
      ]);
    }
    const queries = [
      {},
      { offset: 1, limit: 1 },
      { loops: false },
      { loops: true },
      { search: 'éclair' },
      { search: '%' },
      { search: '.' },
    ];
    const found = await Promise.all(
      queries.map((query) => store.list({ limit: 9, offset: 0, ...query })),
    );
    expect(found.map((list) => list.map(({ id }) => id).join(''))).to.deep.equal([
      'bca',
      'c',
      'ba',
      'c',
      'a',
      'b',
      '',
    ]);
  });

  check('lists those that need the user', async (store, create) => {
    const kinds = [
      { activity: 'waiting' },
      { activity: 'running' },
      { queued: 2 },
      { hasPendingPatch: true },
      {},
    ];
    for (const [at, kind] of kinds.entries()) {
      await create(`s${at}`);
      await store.write([
        write(`s${at}`, [event(1)], { summary: summary(`s${at}`, { ...kind, updatedAt: at }) }),
      ]);
    }
    const found = await store.list({ waiting: true, limit: 9, offset: 0 });
    expect(found.map(({ id }) => id)).to.deep.equal(['s3', 's2', 's0']);
  });

  check('removes a session whole, and refuses a late write to it', async (store, create) => {
    for (const id of ['a', 'b']) await create(id);
    await store.write([write('a', [event(1)], { searchText: 'secret' })]);
    await store.remove('a');
    expect(await store.write([write('a', [event(2)]), write('b', [event(1)])])).to.deep.equal([
      'a',
    ]);
    await create('a');
    expect([
      await readAll(store, 'a'),
      await store.list({ search: 'secret', limit: 9, offset: 0 }),
    ]).to.deep.equal([[], []]);
    expect(await readAll(store, 'b')).to.have.length(1);
  });

  check(
    'keeps a file for the sessions that use it, until the last is removed',
    async (store, create) => {
      const bytes = Uint8Array.from({ length: 70_000 }, (_, index) => index * 7);
      const [shared, own] = ['1'.repeat(64), '2'.repeat(64)];
      const file = (sessionId, hash, content = bytes) => ({ sessionId, hash, bytes: content });
      const read = async (id, hash) => (await store.readFile(id, hash))?.join();
      for (const id of ['a', 'ab', 'c']) await create(id);
      await store.writeFiles([file('a', shared), file('a', shared), file('a', own)]);
      await store.writeFiles([file('ab', shared), file('gone', own)]);
      expect(await read('a', own)).to.equal(bytes.join());
      expect([await read('c', shared), await read('gone', own)]).to.eql([undefined, undefined]);

      await store.remove('a');
      await create('a');
      expect([await read('a', shared), await read('ab', shared)]).to.eql([undefined, bytes.join()]);
      // Bytes are kept once under their hash, so other bytes are taken only where those were freed.
      await store.writeFiles([
        file('c', shared, Uint8Array.of(9)),
        file('c', own, Uint8Array.of(9)),
      ]);
      expect([await read('c', shared), await read('c', own)]).to.eql([bytes.join(), '9']);
    },
  );

  check('keeps notes', async (store) => {
    await store.writeNote('k', 'a\0b');
    expect([await store.readNote('k'), await store.readNote('other')]).to.deep.equal([
      'a\0b',
      undefined,
    ]);
  });
}
