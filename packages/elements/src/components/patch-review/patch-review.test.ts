import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { html } from 'lit';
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
import { key } from '../../testing/chat.js';
import {
  all as deep,
  focused,
  mount as show,
  one,
  painted,
  press,
  textOf,
  until as seen,
} from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';
import './define.js';
import { PatchReview } from './patch-review.js';

const pending = { id: 'p', number: 1, text: edit + created, status: 'pending' };
const manyFiles = Array.from({ length: 9 }, (_, index) =>
  created.replace('cart.test', `n${index}`),
).join('');

const checkbox = (root, name: string) => deep(root, `input[aria-label="Include ${name}"]`).at(-1);
const sees = (words: string) => seen(() => isOnScreen(words), words);

async function openFull(card) {
  await press(card, 'Review');
  await seen(() => focused()?.matches('.scroller') && one(card, '.hunk[data-current]'));
  return one(card, 'dialog');
}

async function alone(properties = { patches: [pending] }) {
  const card = await mount('patch-review', properties);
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
    const dialog = await openFull(card);
    const [first, hunkOne, hunkTwo, second] = deep(one(dialog, 'lt-review-diff'), 'input');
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
    checkbox(await openFull(card), 'hunk 2 of f').click();
    await until(() => isOnScreen('1 of 2 hunks'));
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

  it('tells a reader whose decision lost to another', async () => {
    const { card, session, workspace, shows } = await inSession([created]);
    await shows('Review patch #1');
    void session.dispatch({
      type: 'patch.reject',
      patchId: session.state.conversation.patches[0].id,
    });
    all(card, '.apply')[0].click();
    await sees('was rejected a moment ago');
    expect(await workspace.list()).to.eql(['f']);
  });

  it('passes axe', async () => {
    const { card } = await alone({ patches: [pending, { ...pending, id: 'q' }] });
    await expectAccessible(card);
    await expectAccessible(await openFull(card));
    await key('Escape');
    await expectAccessible((await alone({ allowAll: true })).card);
  });
});

describe('the card in a chat', () => {
  it('lists files without drawing them again, says what it hides, keeps to half, and folds', async () => {
    const runner = () => [
      { type: 'message.delta', kind: 'text', delta: `\`\`\`diff\n${manyFiles}\`\`\`\n` },
    ];
    const session = createSession({
      host: withReview(createEngine({ runner }), memoryWorkspace()),
    });
    const chat = await show(
      html`<agent-chat style="width: 360px" .session=${session}></agent-chat>`,
    );
    await session.send('Go');
    await sees('6 more files');
    const card = one(chat, 'patch-review');
    expect([isOnScreen('n2.ts', card), deep(card, 'ins')]).to.eql([true, []]);

    chat.style.height = '340px';
    await seen(() => /^[6-8] more files$/.test(textOf(one(card, 'lt-overflow-cue'))));
    expect([card.offsetHeight <= 170, isOnScreen('Apply', card)]).to.eql([true, true]);
    await press(card, 'Review patch #1');
    expect([card.offsetHeight < 50, isOnScreen('Review patch #1', card)]).to.eql([true, true]);
  });
});

describe('the full view', () => {
  const long = `--- /dev/null\n+++ b/long\n@@ -0,0 +1,80 @@\n${'+filler\n'.repeat(80)}`;
  const twoHunks = '--- f\n+++ f\n@@ -1 +1 @@\n-a\n+Alpha\n@@ -3 +3 @@\n-c\n+Gamma\n';

  it('steps, chooses and comments by key, all as session state', async () => {
    const { card, session, workspace, shows } = await inSession([long + twoHunks]);
    await shows('Review patch #1');
    const dialog = await openFull(card);
    const patch = () => session.state.conversation.patches[0];
    expect(isOnScreen('Gamma')).to.equal(false);
    await sendKeys({ type: 'xjjx' });
    await sees('Gamma');
    await sees('1 of 3 hunks');
    await seen(() => patch().leftOut?.length === 2);

    for (const name of ['k', 'ArrowDown', 'ArrowDown', 'c']) await key(name);
    await seen(() => focused()?.matches('textarea'));
    await sendKeys({ type: 'a rare word' });
    await key('Enter');
    await sees('1 comment goes to the agent');
    await sees('a rare word');
    expect(patch().comments).to.eql([{ file: 1, hunk: 0, line: 1, text: 'a rare word' }]);
    await expectAccessible(dialog);

    await seen(() => focused()?.matches('.scroller'));
    await key('a');
    await seen(() => patch().comments[0].sent);
    expect([await workspace.list(), await workspace.read('f')]).to.eql([['f'], 'Alpha\nb\nc\n']);
    expect(session.state.conversation.messages[2].parts[0].text).to.contain(
      '> +Alpha\na rare word',
    );
  });

  it('keeps a comment that is being written when it closes, and follows another tab', async () => {
    const { card, session, field, shows } = await inSession([twoHunks, created]);
    await shows('Review patch #1');
    const { id: patchId } = session.state.conversation.patches[0];
    const dialog = await openFull(card);
    await session.dispatch({
      type: 'patch.choose',
      patchId,
      part: { file: 0, hunk: 0 },
      included: false,
    });
    await seen(() => !checkbox(dialog, 'hunk 1 of f').checked);
    await key('c');
    await seen(() => focused()?.matches('textarea'));
    await sendKeys({ type: 'half' });
    await press(dialog, 'Close');
    await sees('Request changes');
    await seen(() => !one(card, 'dialog'));
    expect(document.activeElement).to.equal(field);

    await openFull(card);
    await session.dispatch({ type: 'patch.apply', patchId });
    await shows('Review patch #2');
    await painted();
    expect(one(card, 'dialog')).to.equal(undefined);
  });
});
