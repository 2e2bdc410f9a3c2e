import { expect } from 'chai';
import { html } from 'lit';
import { all, heard, mount, one, painted, press, textOf } from '../../testing/dom.js';
import type { ToolRow } from './tool-row.js';

const row = (tool: object, verbose = false) =>
  mount<ToolRow>(
    html`<tool-row
      .tool=${{ name: 'exec', state: 'done', ...tool }}
      .verbose=${verbose}
    ></tool-row>`,
  );

describe('tool-row', () => {
  it('is one line in each of its seven states, told apart by words and by mark', async () => {
    const states = [
      'input-streaming',
      'awaiting-approval',
      'running',
      'done',
      'failed',
      'denied',
      'interrupted',
    ];
    const rows = await Promise.all(
      states.map((state) => row({ state, input: { command: 'ls '.repeat(200) } })),
    );
    expect(rows.map((each) => each.offsetHeight)).to.deep.equal(states.map(() => 30));
    expect(new Set(rows.map((each) => one(each, 'button').textContent)).size).to.equal(7);
    expect(new Set(rows.map((each) => one(each, 'path').getAttribute('d'))).size).to.equal(7);
  });

  it('draws the envelope of an apply_patch call as a diff, however it is passed', async () => {
    const patch = '*** Begin Patch\n*** Add File: a.md\n+Hi\n*** End Patch';
    const forms = [
      { input: patch },
      { input: { input: patch } },
      { inputText: JSON.stringify({ patch }).slice(0, -2) },
    ];
    for (const form of forms) {
      const call = await row({ name: 'apply_patch', ...form });
      expect(one(call, 'diff-panel').patch).to.equal(patch);
      expect(textOf(one(call, 'button'))).to.include('Apply patch a.md');
    }
  });

  it('names the call by its most telling argument, even an unfinished one', async () => {
    const partial = await row({
      name: 'writeFile',
      state: 'input-streaming',
      inputText: '{"mode":"w","path":"a\\\\b\\u00',
    });
    const toggles = heard(partial, 'lt-toggle');
    expect(textOf(partial)).to.equal('Write file a\\b');
    await press(partial, 'Write');
    expect(textOf(partial)).to.contain('Arguments {"mode":"w"');
    expect(toggles.map(({ open }) => open)).to.deep.equal([true]);
    expect(
      textOf(await row({ input: { command: ['git', 'log'] }, startedAt: 0, endedAt: 1250 })),
    ).to.equal('Exec git log 1.3s');
  });

  it('cuts a long result until "Show all", and keeps markup as text', async () => {
    const element = await row({ output: `<img src=x>\n${'line\n'.repeat(40)}the end` });
    await press(element, 'Exec');
    expect(textOf(element)).to.contain('<img src=x>').and.not.contain('the end');
    await press(element, 'Show all');
    expect(textOf(element)).to.contain('the end');
  });

  it("opens when the browser's search finds something in its result", async () => {
    const element = await row({ output: `${'line\n'.repeat(40)}needle` });
    const hidden = one(element, '[hidden=until-found]');
    expect(hidden.textContent).to.contain('needle');
    hidden.dispatchEvent(new Event('beforematch'));
    await painted();
    expect(textOf(element)).to.contain('needle');
  });

  it('streams coloured output in a box of capped height, at its end until the reader scrolls', async () => {
    const element = await row({ state: 'running', liveOutput: '\x1b[31mred\x1b[0m\n' });
    const print = async (lines: number) => {
      element.tool = {
        ...element.tool!,
        liveOutput: element.tool!.liveOutput + 'more\n'.repeat(lines),
      };
      await painted();
    };
    await print(100);
    const box = one(element, '[aria-label=Output]');
    expect(getComputedStyle(one(box, 'span')).color).to.equal('rgb(189, 42, 42)');
    expect(box.offsetHeight).to.equal(200);
    expect(box.scrollTop).to.be.closeTo(box.scrollHeight - box.clientHeight, 1);
    box.scrollTop = 50;
    await print(10);
    expect(box.scrollTop).to.equal(50);
  });

  it('shows everything, with the raw command, when verbose', async () => {
    const element = await row(
      { raw: '/exec ls', input: { command: 'ls' }, output: `${'a\n'.repeat(50)}z` },
      true,
    );
    expect(textOf(element)).to.match(/Command \/exec ls Arguments command ls Result (a )+z$/);
  });

  it('caps a sub-agent at eight rows and 480 characters until it is opened', async () => {
    const calls = Array.from({ length: 12 }, (_, id) => ({
      type: 'tool',
      id: `${id}`,
      name: 'exec',
      state: 'done',
    }));
    const busy = await row({ name: 'agent', parts: calls });
    expect(all(busy, 'tool-row')).to.have.length(8);
    await press(busy, 'Show all');
    expect(all(busy, 'tool-row')).to.have.length(12);
    const wordy = await row({
      name: 'agent',
      parts: [{ type: 'text', id: '0', text: 'x'.repeat(900) }],
    });
    expect(textOf(one(wordy, 'stream-message'))).to.equal(`${'x'.repeat(480)}…`);
  });

  it('survives odd inputs and results', async () => {
    const circular: Record<string, unknown> = {};
    circular.self = circular;
    const rows = await Promise.all(
      [null, 0, [], 'text', circular].map((value) => row({ input: value, output: value }, true)),
    );
    expect(rows.map((each) => textOf(each).slice(0, 4))).to.deep.equal(Array(5).fill('Exec'));
  });
});
