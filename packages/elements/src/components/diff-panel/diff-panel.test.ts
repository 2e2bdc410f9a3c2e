import { resetMouse, sendMouse } from '@web/test-runner-commands';
import { expect } from 'chai';
import { loadGrammar } from '#markdown';
import { created, deleted, edit, longFile, notADiff, renamed } from './fixtures/patches.js';
import { all, expectAccessible, mount, pressWith, texts, until } from './testing/panels.js';

const panelOf = (properties, width?) => mount('diff-panel', properties, width);
const box = (element: Element) => element.getBoundingClientRect();
const small = '--- a/f\n+++ b/f\n@@ -7,4 +9,4 @@\n first\n-an old line\n+a new line\n\n last\n';

describe('diff-panel', () => {
  it('splits an edit, unless it is narrow or asked not to, and gives whole files the full width', async () => {
    const isSplit = (panel) => box(all(panel, 'ins')[0]).top === box(all(panel, 'del')[0]).top;
    const wide = await panelOf({ patch: small + created + deleted });
    expect(isSplit(wide)).to.equal(true);
    for (const line of [all(wide, 'ins').at(-1), all(wide, 'del').at(-1)]) {
      expect(box(line).width).to.equal(wide.clientWidth);
    }
    expect(isSplit(await panelOf({ patch: small }, 360))).to.equal(false);

    all(wide, '.layout')[0].click();
    await wide.updateComplete;
    expect(isSplit(wide)).to.equal(false);
  });

  it('splits only while no line would wrap, as lines grow and as the panel does', async () => {
    const panel = await panelOf({});
    const isSplit = () => box(all(panel, 'ins')[0]).width < panel.clientWidth * 0.6;
    for (const text of ['\tx', '漢', 'x']) {
      let count = 0;
      do {
        panel.patch = `--- a/f\n+++ b/f\n@@ -1 +1 @@\n-old\n+${text.repeat(++count)}\n`;
        await panel.updateComplete;
        expect(box(all(panel, 'ins')[0]).height).to.be.below(30);
      } while (isSplit());
      expect(count, text).to.be.above(6);
    }
    panel.parentNode.style.width = '780px';
    await until(isSplit);
  });

  it('shows names, counts, numbers and signs that need no colour (A3)', async () => {
    const panel = await panelOf({ patch: small + created + renamed });
    expect(texts(panel, '.file-header')).to.eql([
      'f +1−1',
      'test/cart.test.ts new +5',
      'util.js → lib/util.js renamed',
    ]);
    expect(texts(panel, '.line:not(.twin)').slice(0, 3)).to.eql([
      'first',
      '-an old line',
      '+a new line',
    ]);
    const numbers = all(panel, '.line:not(.twin) .gutter').map(({ dataset }) => [
      dataset.old.trim(),
      dataset.new.trim(),
    ]);
    expect(numbers.slice(0, 4)).to.eql([
      ['7', '9'],
      ['8', ''],
      ['', '10'],
      ['9', '11'],
    ]);
    expect(texts(panel, '.summary')).to.eql(['3 files +6−1']);
  });

  it('marks changed words, and colours the syntax once the grammar has loaded', async () => {
    const panel = await panelOf({ patch: edit });
    await until(() => all(panel, '.keyword').length > 0);
    expect(texts(panel, 'ins .word')).to.include.members([', discount = 0', '* item.count']);
    expect(texts(panel, 'ins .comment')).to.eql(['// Prices are in cents, so round once.']);
  });

  it('colours each side by its own open comments, across the lines that they share', async () => {
    await loadGrammar('ts');
    const lines = ['-/* a', '+let a', ' let b', '-c */', '+let c', ' /* d', '-e', '+f', ' */'];
    const panel = await panelOf({ patch: `--- a/f.ts\n+++ b/f.ts\n@@\n${lines.join('\n')}\n` });
    expect(texts(panel, 'del .comment')).to.eql(['/* a', 'c */', 'e']);
    expect(texts(panel, 'ins .comment')).to.eql(['f']);
  });

  it('draws as the patch streams, never redraws a line, and ends as if given whole', async () => {
    await Promise.all(['ts', 'sh'].map(loadGrammar));
    const patch = edit + created + deleted + renamed;
    const panel = await panelOf({ streaming: true });
    let firstLine;
    for (const [index, character] of [...patch].entries()) {
      panel.appendText(character);
      await panel.updateComplete;
      if (patch.slice(0, index + 1).endsWith('are in cen')) {
        expect(texts(panel, 'ins').at(-1)).to.equal('+ // Prices are in cen');
        firstLine = all(panel, '.line')[0];
      }
    }
    panel.streaming = false;
    await panel.updateComplete;
    const markup = (host) => all(host, '.files')[0].innerHTML.replace(/<!--.*?-->/g, '');
    expect(markup(panel)).to.equal(markup(await panelOf({ patch })));
    expect([panel.patch, firstLine.isConnected]).to.eql([patch, true]);
  });

  it('follows a patch that grows, shrinks or is replaced', async () => {
    const panel = await panelOf({ patch: small.slice(0, -14) });
    for (const [patch, added] of [
      [small, ['+a new line']],
      ['+x', ['+x']],
      ['', []],
    ]) {
      panel.patch = patch;
      await panel.updateComplete;
      expect(texts(panel, 'ins')).to.eql(added);
    }
  });

  it('folds a long file, and draws all of it when opened', async () => {
    const panel = await panelOf({ patch: longFile(500) });
    expect([all(panel, 'ins').length, ...texts(panel, '.fold')]).to.eql([
      30,
      'Show 470 more lines',
    ]);
    for (const lines of [500, 30]) {
      all(panel, '.fold')[0].click();
      await panel.updateComplete;
      expect(all(panel, 'ins')).to.have.length(lines);
    }
  });

  it('shows text that is no diff as coloured lines, and markup as text', async () => {
    const panel = await panelOf({ patch: `${notADiff}+<img src=x>\u202E\n` });
    expect(texts(panel, '.preamble, del')).to.eql(['Before and after:', '- const retries = 1;']);
    expect(all(panel, 'img')).to.eql([]);
    expect(all(panel, '.unseen')[0].dataset.code).to.equal('202E');
  });

  it('compares two texts, and shows the latest pair', async () => {
    const panel = await panelOf({ path: 'a b.txt', oldText: 'x\ny\n', newText: 'stale\n' });
    panel.newText = 'x\r\nz';
    await panel.updateComplete;
    expect(texts(panel, '.path, del, ins')).to.eql(['a b.txt', '-x', '-y', '+x', '+z']);
    expect(all(panel, 'ins').map(({ dataset }) => dataset.note)).to.eql([
      'CRLF',
      '\\ No newline at end of file',
    ]);
    panel.newText = panel.oldText;
    await panel.updateComplete;
    expect(texts(panel, '.status')).to.eql(['No changes']);
  });

  it('copies only the side that a selection starts on', async () => {
    const panel = await panelOf({ patch: small });
    const field = panel.parentNode.appendChild(document.createElement('textarea'));
    const copied = [];
    for (const side of ['.pair > :first-child', '.twin']) {
      const [first, last] = [0, -1].map((index) => box(all(panel, side).at(index)));
      await sendMouse({ type: 'move', position: [first.left + 50, first.top + 8].map(Math.round) });
      await sendMouse({ type: 'down' });
      await sendMouse({ type: 'move', position: [last.right - 20, last.top + 8].map(Math.round) });
      await sendMouse({ type: 'up' });
      await pressWith('Control', 'c');
      field.select();
      await pressWith('Control', 'v');
      copied.push(field.value);
    }
    await resetMouse();
    expect(copied).to.eql(['first\nan old line\n\nlast', 'first\na new line\n\nlast']);
  });

  it('offers Undo for an applied patch, and nothing for one that was cut off (L7)', async () => {
    const review = { id: 'p', number: 4, text: small, status: 'applied' };
    const panel = await panelOf({ patch: small, review });
    const commands = [];
    panel.parentNode.addEventListener('lt-command', ({ command }) => commands.push(command));
    expect(texts(panel, '.name, .status, .button')).to.eql(['Patch #4', 'Applied', 'Undo']);
    all(panel, '.button')[0].click();
    expect(commands).to.eql([{ type: 'patch.undo', patchId: 'p' }]);

    panel.incomplete = true;
    await panel.updateComplete;
    expect(texts(panel, '.name, .status, .button')).to.eql([
      'Patch',
      'Cut off, so it cannot be applied',
    ]);
  });

  for (const scheme of ['light', 'dark']) {
    it(`passes axe in ${scheme}`, async () => {
      await loadGrammar('ts');
      const patch = notADiff + edit + created + deleted;
      const panel = await panelOf({ patch, selectable: true, excluded: [{ file: 1, hunk: 1 }] });
      panel.style.colorScheme = scheme;
      await expectAccessible(panel);
    });
  }
});
