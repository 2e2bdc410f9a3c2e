import { expect } from 'chai';
import { describe, it } from 'node:test';
import { parsePatch, PatchParser } from './index.js';
import { patched, refusal } from './testing/plan.js';

const envelope = (body: string) => `*** Begin Patch\n${body}\n*** End Patch\n`;
const update = (body: string) => envelope(`*** Update File: f\n${body}`);
const classes = 'class A(Base):\n  def go():\n    x\nclass B(Base):\n  def go():\n    x\n';

describe('the Begin Patch envelope', () => {
  const cases = {
    'adds, deletes and moves': [
      { gone: 'a\n', f: 'a\nb\n' },
      envelope(
        '*** Add File: d\\new\n+one\n+\n+two\n*** Add File: empty\n*** Delete File: gone\n' +
          '*** Update File: f\n*** Move to: g\n@@\n a\n-b\n+B',
      ),
      { 'd/new': 'one\n\ntwo\n', empty: '', g: 'a\nB\n' },
    ],
    'moves without a hunk': [{ f: 'a\n' }, update('*** Move to: g'), { g: 'a\n' }],
    'starts a hunk without @@': [{ f: 'a\nb\n' }, update(' a\n-b\n+B'), { f: 'a\nB\n' }],
    'narrows the place by several @@ lines': [
      { f: classes },
      update('@@ class B\n@@ def go():\n-    x\n+    y'),
      { f: classes.replace(/x\n$/, 'y\n') },
    ],
    'takes the named line again as context': [
      { f: 'a\nb\n' },
      update('@@ a\n a\n-b\n+B'),
      { f: 'a\nB\n' },
    ],
    'adds right below the named line': [{ f: 'a\nb\n' }, update('@@ a\n+n'), { f: 'a\nn\nb\n' }],
    'finds the end of the file': [
      { f: 'x\nx\n' },
      update('@@\n-x\n+y\n*** End of File'),
      { f: 'x\ny\n' },
    ],
    'tells places apart by the order of the hunks': [
      { f: 'x\na\nb\nx\n' },
      update('@@\n-a\n+A\n@@\n-x\n+X'),
      { f: 'x\nA\nb\nX\n' },
    ],
    'keeps lines that look like headers': [
      { f: 'a\n-- b\nc\n' },
      update('@@\n a\n--- b\n+++ B\n@@\n-c\n+C'),
      { f: 'a\n++ B\nC\n' },
    ],
    'passes over the headers of a diff': [
      { f: 'a\n' },
      update('--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+A'),
      { f: 'A\n' },
    ],
    'keeps CRLF in a file': [{ f: 'a\r\nb\r\n' }, update('@@ a\n-b\n+B'), { f: 'a\r\nB\r\n' }],
  };
  for (const [name, [before, patch, after]] of Object.entries(cases)) {
    it(name, async () => {
      const forms = [patch, patch.replaceAll('\n', '\r\n'), `apply_patch <<'EOF'\n${patch}EOF\n`];
      for (const form of forms) expect(await patched(before, form), form).to.eql(after);
      const parser = new PatchParser();
      for (const character of patch) parser.write(character);
      parser.end();
      expect(parser.files).to.eql(parsePatch(patch));
    });
  }

  it('refuses what it cannot place or trust', async () => {
    const refused = {
      [update('@@ class C\n-    x\n+    y')]: /^no-match.*no line "class C"/,
      [update('@@ class A\n-    x\n+    y')]: /^ambiguous/,
      [update('@@ def go():\n+    y')]: /^ambiguous/,
      [update('@@ class B\n-class A(Base):\n+a')]: /^no-match.*below line 4/,
      [update('@@\n-class B(Base):\n+b\n*** End of File')]: /^no-match.*end of the file/,
      [update('@@ class B\n-    x').replace('*** End Patch\n', '')]: /^malformed.*cut off/,
      [envelope('*** Add File: f\n+a')]: /^already-exists/,
      [envelope('*** Add File: g\nforgotten\n+a')]: /^malformed.*has no \+/,
      [envelope('*** Delete File: g')]: /^no-match/,
      [update('*** Move to: ../g')]: /^outside-root/,
    };
    for (const [patch, reason] of Object.entries(refused)) {
      expect(await refusal({ f: classes }, patch), patch).to.match(reason);
    }
  });
});

describe('prefixes', () => {
  for (const [old, fresh] of ['c/ i/', 'i/ w/', 'o/ w/', '1/ 2/', 'b/ a/', 'x/ y/', 'a\\ b\\'].map(
    (pair) => pair.split(' '),
  )) {
    it(`reads ${old} and ${fresh} for every kind of change`, async () => {
      const git = (from: string, to = from) => `diff --git ${old}${from} ${fresh}${to}\n`;
      const patch =
        `${git('new')}new file mode 100644\n--- /dev/null\n+++ ${fresh}new\n@@ -0,0 +1 @@\n+n\n` +
        `${git('gone')}deleted file mode 100644\n--- ${old}gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-g\n` +
        `${git('f')}--- ${old}f\n+++ ${fresh}f\n@@ -1 +1 @@\n-a\n+A\n` +
        `${git('m', 'n')}rename from m\nrename to n\n--- ${old}m\n+++ ${fresh}n\n@@ -1 +1 @@\n-m\n+M\n`;
      expect(await patched({ gone: 'g\n', f: 'a\n', m: 'm\n' }, patch)).to.eql({
        new: 'n\n',
        f: 'A\n',
        n: 'M\n',
      });
    });
  }

  it('leaves a real folder with the name of a prefix alone', () => {
    const pathOf = (header: string) => parsePatch(`${header}\n@@\n+a\n`).map(({ path }) => path);
    expect(pathOf('--- /dev/null\n+++ i/f')).to.eql(['i/f']);
    expect(pathOf('diff --git c/f c/f\nnew file mode 100644\n--- /dev/null\n+++ c/f')).to.eql([
      'c/f',
    ]);
    expect(pathOf('diff --git a/w/f b/w/f\n--- /dev/null\n+++ b/w/f')).to.eql(['w/f']);
    expect(pathOf('--- NUL\n+++ b\\w\\f')).to.eql(['w/f']);
  });
});
