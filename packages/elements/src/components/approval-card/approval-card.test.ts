import { expect } from 'chai';
import { html } from 'lit';
import { call, runningChat } from '../../testing/chat.js';
import {
  buttons,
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

const card = (ask: object) =>
  mount(html`<approval-card .ask=${{ id: 'a', kind: 'approval', ...ask }}></approval-card>`);

describe('approval-card', () => {
  it("offers the host's own options, and shows all that is being allowed", async () => {
    const options = [
      { id: 'yes', kind: 'allow-always', label: 'Trust git' },
      { id: 'no', kind: 'reject-once' },
    ];
    const command = `${'echo a; '.repeat(400)}git push`;
    const element = await card({ name: 'exec', input: { command }, options });
    const answers = heard(element, 'lt-answer');
    expect(textOf(element).replace(/\d+ more lines /, '')).to.equal(
      `Allow exec? command ${command} Trust git Reject`,
    );
    await press(element, 'Trust git');
    expect(answers.map(({ askId, answer }) => [askId, answer])).to.deep.equal([
      ['a', { optionId: 'yes' }],
    ]);
  });

  it('shows a kind of request that it does not know, and can only reject it', async () => {
    const element = await card({ kind: 'signature', title: 'Sign here', document: 'lease.pdf' });
    const answers = heard(element, 'lt-answer');
    expect(['Sign here', 'lease.pdf'].every((words) => isOnScreen(words))).to.equal(true);
    expect(textOf(element)).to.contain('cannot answer').and.not.contain('Allow');
    await press(element, 'Reject');
    expect(answers.map(({ answer }) => answer)).to.deep.equal([{ approved: false }]);
  });

  const properties = Object.fromEntries(
    [...'abcdefghij'].map((name) => [name, { type: 'string' }]),
  );
  const longAsks = [
    [{ kind: 'approval', input: 'line\n'.repeat(60) }, 'Reject', /^\d+ more lines$/],
    [{ kind: 'form', schema: { type: 'object', properties } }, 'Decline', /^\d+ more fields$/],
  ];
  for (const [ask, choice, hidden] of longAsks) {
    it(`keeps a long ${ask.kind} to half of the chat, says what it hides, and names who asks`, async () => {
      const { chat, runs } = await runningChat();
      chat.style.cssText = 'width: 360px; height: 420px';
      void runs[0].context.ask({ id: '1', agent: 'coder › helper', ...ask });
      const cue = await until(() => one(chat, 'lt-overflow-cue'));
      await until(() => hidden.test(textOf(cue)));
      expect(one(chat, 'approval-card').offsetHeight).to.be.at.most(210);
      for (const words of [choice, 'Asked by coder › helper', textOf(cue)])
        expect(isOnScreen(words), words).to.equal(true);
      cue.parentElement.scrollTop = 10_000;
      await until(() => textOf(cue) === '');
    });
  }

  it('spells out characters that would disguise a command', async () => {
    expect(textOf(await card({ input: 'ls \u202etxt.\x1b[8m' }))).to.contain(
      'ls \\u202etxt.\\u001b[8m',
    );
  });

  it("brings a sub-agent's requests to the top one at a time, without taking the focus", async () => {
    const { chat, field, emit, runs } = await runningChat();
    const inner = call('b', 'exec', { command: 'make' }).map((event) => ({
      ...event,
      parentCallId: 'a',
    }));
    await emit(...call('a', 'agent'), ...inner);
    const { context } = runs[0]!;
    const answers = [
      context.ask({ id: '1', kind: 'approval', callId: 'b' }),
      context.ask({ id: '2', kind: 'approval', callId: 'none' }),
    ];
    await painted();
    const element = one(chat, 'approval-card');
    expect(textOf(element)).to.equal('Allow exec? 1 more waiting command make Allow Reject');
    expect(one(chat, '[aria-live=polite]').textContent).to.contain('Approval needed');
    expect([focused(), buttons(chat, 'Stop').length]).to.deep.equal([field, 1]);
    await press(element, 'Allow');
    // The second half of a double click lands on the next request.
    buttons(element, 'Allow')[0]!.dispatchEvent(new MouseEvent('click', { detail: 2 }));
    await press(element, 'Reject');
    expect((await Promise.all(answers)).map(({ approved }) => approved)).to.deep.equal([
      true,
      false,
    ]);
    expect(element.offsetHeight).to.equal(0);
  });
});
