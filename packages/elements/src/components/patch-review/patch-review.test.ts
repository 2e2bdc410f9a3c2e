import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { withReview } from '#patch/review/review.js';
import { createEngine, createSession } from '#core';
import { memoryWorkspace } from '#patch';
import { created, edit } from '../diff-panel/fixtures/patches.js';
import {
  all,
  expectAccessible,
  mount,
  pressWith,
  texts,
  until,
} from '../diff-panel/testing/panels.js';
import './define.js';
import { PatchReview } from './patch-review.js';

const pending = { id: 'p', number: 1, text: edit + created, status: 'pending' };
const checkboxes = (card) => all(all(card, 'diff-panel')[0], 'input');

async function alone(properties = { patches: [pending] }) {
  const card = await mount('patch-review', properties);
  await all(card, 'diff-panel')[0]?.updateComplete;
  const commands = [];
  card.parentNode.addEventListener('lt-command', ({ command }) => commands.push(command));
  return { card, commands };
}

/** A card on a real session, whose agent has answered with these patches. */
async function inSession(patches: string[], workspace = memoryWorkspace({ f: 'a\nb\nc\n' })) {
  const delta = patches.map((patch) => `\`\`\`diff\n${patch}\`\`\`\n`).join('');
  const runner = () => [{ type: 'message.delta', kind: 'text', delta }];
  const session = createSession({ host: withReview(createEngine({ runner }), workspace) });
  const card = await mount('patch-review', { session });
  const field = card.parentNode.appendChild(document.createElement('textarea'));
  field.focus();
  await session.send('go');
  await until(() => session.state.conversation.patches.length === patches.length);
  const shows = (title?: string) => until(() => texts(card, '.heading b')[0] === title);
  return { card, session, workspace, field, shows };
}

describe('patch-review', () => {
  it('takes no room when nothing is pending', async () => {
    const { card } = await alone({ patches: [{ ...pending, status: 'applied' }] });
    expect(card.offsetHeight).to.equal(0);
  });

  it('answers to its keys only while it has focus', async () => {
    const { card, commands } = await alone();
    const field = card.parentNode.appendChild(document.createElement('input'));
    field.focus();
    await sendKeys({ type: 'arA' });
    expect([commands, field.value]).to.eql([[], 'arA']);

    all(card, '.card')[0].focus();
    await pressWith('Control', 'a');
    await sendKeys({ type: 'ra' });
    await pressWith('Shift', 'A');
    expect(commands.map(({ type }) => type.slice(6))).to.eql([
      'reject',
      'apply',
      'apply',
      'allow-all',
    ]);
  });

  it('takes neither Caps Lock for Shift, nor a held key or a double click for two decisions', async () => {
    const { card, commands } = await alone();
    const [group, apply] = all(card, '.card, .apply');
    apply.dispatchEvent(new MouseEvent('click', { detail: 2 }));
    group.dispatchEvent(new KeyboardEvent('keydown', { key: 'r', repeat: true }));
    group.dispatchEvent(new KeyboardEvent('keydown', { key: 'A', modifierCapsLock: true }));
    await until(() => commands.length > 0 && apply.ariaDisabled === 'false');
    expect(commands).to.eql([{ type: 'patch.apply', patchId: 'p' }]);
  });

  it('leaves out hunks and files, and cannot apply nothing', async () => {
    const { card, commands } = await alone();
    const [first, hunkOne, hunkTwo, second] = checkboxes(card);
    const click = async (control) => {
      control.click();
      await new Promise(requestAnimationFrame);
    };
    await click(hunkTwo);
    await click(second);
    expect(first.indeterminate).to.equal(true);
    await click(all(card, '.apply')[0]);
    await click(hunkOne);
    await click(all(card, '.apply')[0]);
    expect(commands.map(({ exclude }) => exclude)).to.eql([[{ file: 0, hunk: 1 }, { file: 1 }]]);
    expect([first.checked, first.indeterminate]).to.eql([false, false]);
  });

  it('works through the queue without taking focus, and hands focus back', async () => {
    const { card, session, workspace, field, shows } = await inSession([created, edit]);
    await shows('Review patch #1');
    expect(document.activeElement).to.equal(field);

    expect(PatchReview.open(session)).to.equal(true);
    await until(() => document.activeElement === card);
    await sendKeys({ press: 'a' });
    await shows('Review patch #2');
    await sendKeys({ press: 'r' });
    await shows(undefined);
    expect(await workspace.list()).to.eql(['f', 'test/cart.test.ts']);
    expect(document.activeElement).to.equal(field);
    expect(PatchReview.open(session)).to.equal(false);
  });

  it('stays open on a failure, so that the bad hunk can be left out', async () => {
    const { card, workspace, shows } = await inSession(['--- f\n+++ f\n@@\n-a\n+A\n@@\n-z\n+Z\n']);
    await shows('Review patch #1');
    all(card, '.apply')[0].click();
    await until(() => /No match for hunk 2/.test(texts(card, '.refusal')[0]));
    checkboxes(card)[2].click();
    await until(() => all(card, '.apply')[0].ariaDisabled === 'false');
    all(card, '.apply')[0].click();
    await shows(undefined);
    expect(await workspace.read('f')).to.equal('A\nb\nc\n');
  });

  it('shows Allow all until it is revoked', async () => {
    const { card, session, shows } = await inSession([created]);
    await shows('Review patch #1');
    all(card, '.allow-all')[0].click();
    await until(() => all(card, '.allowing').length > 0);
    all(card, '.allowing button')[0].click();
    await until(() => card.offsetHeight === 0);
    expect(session.state.conversation.info.allowAllPatches).to.equal(false);
  });

  it('shows no Apply for a host that cannot write', async () => {
    const { card, session } = await inSession([created], {
      ...memoryWorkspace(),
      write: undefined,
    });
    expect(PatchReview.open(session)).to.equal(false);
    await card.updateComplete;
    expect(all(card, 'button')).to.eql([]);
  });

  it('passes axe', async () => {
    await expectAccessible((await alone({ patches: [pending, { ...pending, id: 'q' }] })).card);
    await expectAccessible((await alone({ allowAll: true })).card);
  });
});
