import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { html } from 'lit';
import { Subject } from 'rxjs';
import { key } from '../../testing/chat.js';
import {
  all,
  focused,
  heard,
  mount,
  one,
  painted,
  press,
  textOf,
  until,
} from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';

const today = new Date().setHours(0, 0, 0, 1);

/** A directory with `perDay` chats on each day, whose methods fail while they are in `failing`. */
function directoryOf(count: number, perDay = 2) {
  const sessions = Array.from({ length: count }, (_, at) => {
    const time = new Date(today).setDate(new Date(today).getDate() - Math.floor(at / perDay));
    return {
      id: `s${at}`,
      title: `Chat ${at}.`,
      createdAt: time,
      updatedAt: time,
      activity: 'idle',
    };
  });
  const changes = new Subject();
  const failing = new Set<string>();
  const check = (method) => {
    if (failing.has(method)) throw new Error('The server is down.');
  };
  const update = (id, fields) => {
    const at = sessions.findIndex((session) => session.id === id);
    changes.next({ type: 'updated', session: (sessions[at] = { ...sessions[at], ...fields }) });
  };
  return {
    sessions,
    changes,
    failing,
    update,
    create: async () => ({ id: 'fresh' }),
    async list({ search = '', waiting, limit = 100, offset = 0 }) {
      check('list');
      return sessions
        .filter(
          ({ title, activity }) => title.includes(search) && (!waiting || activity === 'waiting'),
        )
        .slice(offset, offset + limit);
    },
    async remove(id) {
      check('remove');
      sessions.splice(
        sessions.findIndex((session) => session.id === id),
        1,
      );
      changes.next({ type: 'removed', id });
    },
    open: (id) => ({ dispatch: async ({ info }) => update(id, info), close: () => undefined }),
  };
}

async function show(directory, first = 'Chat 0.') {
  const list = await mount(
    html`<session-list session-id="s0" .directory=${directory}></session-list>`,
  );
  list.scrollIntoView();
  await until(() => isOnScreen(first, list));
  one(list, '.open')?.focus();
  return list;
}

const titles = (list) => all(list, '.open').map(textOf);

describe('<session-list>', () => {
  afterEach(() => localStorage.removeItem('liveturn:v1:deleting'));

  it('groups by day, follows changes, and keeps the focus on a row that moves', async () => {
    const directory = directoryOf(4);
    const list = await show(directory);
    const chosen = heard(list, 'lt-session');
    expect(all(list, '.day').map(textOf)).to.deep.equal(['today', 'yesterday']);
    await key('End');
    directory.update('s3', { activity: 'waiting', updatedAt: Date.now() });
    await painted();
    expect(titles(list)[0]).to.equal('Chat 3. Needs you');
    expect(list.matches(':state(waiting)')).to.equal(true);
    await key('Enter');
    await press(list, 'New chat');
    expect(chosen.map(({ id }) => id)).to.deep.equal(['s3', 'fresh']);
  });

  it('shows a chat that needs the user, though the first page or a search leaves it out', async () => {
    const directory = directoryOf(300);
    directory.sessions[250].activity = 'waiting';
    const list = await show(directory, 'Chat 250.');
    expect(list.matches(':state(waiting)')).to.equal(true);
    one(list, '[type=search]').focus();
    await sendKeys({ type: 'zz' });
    await until(() => !isOnScreen('Chat 0.', list));
    directory.update('s7', { activity: 'waiting' });
    directory.update('s250', { activity: 'running' });
    await painted();
    expect([titles(list), isOnScreen('Chat 7.', list)]).to.deep.equal([
      ['Chat 7. Needs you'],
      true,
    ]);
  });

  it('pages through 10,000 chats and draws only those in view', async () => {
    const directory = directoryOf(10_000, 7);
    // Long pages, since each one takes a frame or two.
    const { list: page } = directory;
    directory.list = (query) => page({ ...query, limit: 1000 });
    const list = await show(directory);
    await until(() => {
      one(list, '.scroller').scrollTop = 1e7;
      return isOnScreen('Chat 9999.', list);
    });
    expect(all(list, 'li').length).to.be.below(45);
    directory.changes.next({ type: 'reset' });
    await painted();
    expect(isOnScreen('Chat 9999.', list), 'the reader keeps their place').to.equal(true);
    await key('ArrowDown');
    await until(() => isOnScreen('Chat 1.', list));
  });

  it('searches, and says when nothing matches, there is nothing, or it cannot be loaded', async () => {
    const directory = directoryOf(12);
    directory.failing.add('list');
    const list = await show(directory, 'The server is down.');
    directory.failing.clear();
    await press(list, 'Retry');
    await sendKeys({ type: '11' });
    await until(() => titles(list).join() === 'Chat 11.');
    await sendKeys({ type: 'x' });
    await until(() => isOnScreen('Nothing matches “11x”.', list));
    list.directory = directoryOf(0);
    await until(() => isOnScreen('No chats yet', list));
  });

  it('renames, but not to spaces or to 600 characters', async () => {
    const list = await show(directoryOf(2));
    await key('F2');
    for (const [title, fault] of [
      [' \u200b ', 'cannot be empty'],
      ['x'.repeat(600), 'at most 200'],
    ]) {
      focused().value = title;
      await key('Enter');
      expect(isOnScreen(fault, list)).to.equal(true);
    }
    focused().value = '  <b>Boots</b> ';
    await key('Enter');
    expect(textOf(focused())).to.equal('<b>Boots</b>');
    await key('F2');
    await sendKeys({ type: 'Never mind' });
    await key('Escape');
    expect(titles(list)).to.deep.equal(['<b>Boots</b>', 'Chat 1.']);
  });

  it('deletes with undo, and for good when it is removed from the page', async () => {
    const directory = directoryOf(3);
    const list = await show(directory);
    await key('Delete');
    expect([list.sessionId, ...titles(list)]).to.deep.equal(['s1', 'Chat 1.', 'Chat 2.']);
    await key('Control+z');
    expect([list.sessionId, textOf(focused())]).to.deep.equal(['s0', 'Chat 0.']);
    await press(list, 'Actions for Chat 2.');
    await key('ArrowUp');
    await key('Enter');
    expect(directory.sessions).to.have.length(3);
    list.remove();
    await until(() => directory.sessions.length === 2);
  });

  it('shows a deletion that failed, and finishes one that an earlier list could not', async () => {
    const directory = directoryOf(3);
    directory.failing.add('remove');
    const list = await show(directory);
    await key('Delete');
    await key('Delete');
    await until(() => textOf(list).includes('“Chat 0.” was not deleted: The server is down.'));
    expect(titles(list)).to.deep.equal(['Chat 0.', 'Chat 2.']);
    list.remove();
    await painted();

    const namesakes = directoryOf(2, 1);
    (await show(namesakes)).remove();
    expect(namesakes.sessions, 'the same id elsewhere is another chat').to.have.length(2);
    directory.failing.clear();
    await mount(html`<session-list .directory=${directory}></session-list>`);
    await until(() => directory.sessions.map(({ id }) => id).join() === 's0,s2');
  });
});
