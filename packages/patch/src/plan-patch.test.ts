import { expect } from 'chai';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { planPatch, planUndo } from './index.js';
import { patched, reader, refusal, withChanges } from './testing/plan.js';

const cases = JSON.parse(readFileSync(new URL('fixtures/patches.json', import.meta.url), 'utf8'));
const edit = (body: string, path = 'f') => `--- a/${path}\n+++ b/${path}\n${body}`;
const create = (path: string, body = '@@ -0,0 +1 @@\n+x\n') =>
  `--- /dev/null\n+++ ${path}\n${body}`;
const abc = { f: 'a\nb\nc\n' };

describe('the model-labelled patch cases', () => {
  const variants = {
    'as written': (patch: string) => patch,
    'with CRLF': (patch: string) => patch.replaceAll('\n', '\r\n'),
    'with a BOM': (patch: string) => `\uFEFF${patch}`,
    'without the last newline': (patch: string) => patch.slice(0, -1),
    'in a fence, among prose': (patch: string) => `Here:\n\`\`\`diff\n${patch}\`\`\`\nDone.\n`,
  };
  for (const { id, before, patch, after, refused } of cases) {
    it(id, async () => {
      for (const [name, vary] of Object.entries(variants)) {
        if (refused) {
          const [reason, ...message] = (await refusal(before, vary(patch))).split(': ');
          expect(reason, name).to.equal(refused.replace(' the', '').replaceAll(' ', '-'));
          expect(message.join().toLowerCase(), name).to.contain(refused);
        } else {
          const changes = Object.entries(after).map(([path, text]) => ({ path, after: text }));
          expect(await patched(before, vary(patch)), name).to.eql(withChanges(before, changes));
        }
      }
    });
  }
});

describe('placing hunks', () => {
  const away = edit('@@ -9,2 +9,2 @@\n b\n-c\n+C\n');

  it('reports a hunk that landed away from its header', async () => {
    const plan = await planPatch(away, reader(abc));
    expect(plan.moved).to.eql([{ path: 'f', hunk: 1, statedLine: 9, line: 2 }]);
  });

  it('allows only the line in the header when strict', async () => {
    expect(await refusal(abc, away, { strict: true })).to.match(/^no-match.*at line 9/);
    expect(await refusal(abc, edit('@@\n-a\n+A\n'), { strict: true })).to.match(/^no-match/);
  });

  it('takes hunks out of order, and hunks that share context', async () => {
    const patch = edit('@@ -2,2 +2,2 @@\n b\n-c\n+C\n@@ -1,2 +1,2 @@\n-a\n+A\n b\n');
    expect(await patched(abc, patch)).to.eql({ f: 'A\nb\nC\n' });
  });

  it('refuses hunks that change the same place', async () => {
    expect(await refusal(abc, edit('@@\n-b\n+1\n@@\n-b\n+2\n'))).to.match(/^ambiguous.*line 2/);
    expect(await refusal(abc, edit('@@\n a\n+1\n@@\n a\n+1\n'))).to.match(/^ambiguous/);
  });

  it('refuses an insertion that has neither context nor a real line', async () => {
    expect(await refusal(abc, edit('@@\n+x\n'))).to.match(/^ambiguous/);
    expect(await refusal(abc, edit('@@ -9,0 +10 @@\n+x\n'))).to.match(/^ambiguous/);
  });

  it('counts a second section for a file in the original, or else after the first', async () => {
    const top = edit('@@ -0,0 +1 @@\n+top\n');
    expect(await patched(abc, top + edit('@@ -2,0 +4 @@\n+x\n'))).to.eql({
      f: 'top\na\nb\nx\nc\n',
    });
    expect(await patched(abc, top + edit('@@\n-top\n+TOP\n'))).to.eql({ f: 'TOP\na\nb\nc\n' });
  });

  it('quotes the line that the file lacks', async () => {
    expect(await refusal(abc, edit('@@\n a\n-z\n'))).to.contain('has no line "z"');
  });

  it('leaves out the chosen files and hunks', async () => {
    const patch = edit('@@\n-a\n+A\n@@\n-c\n+C\n') + edit('@@\n-never\n', 'g') + create('b/h');
    const leaveOut = [{ file: 0, hunk: 0 }, { file: 1 }, { file: 2, hunk: 0 }];
    expect(await patched(abc, patch, { leaveOut })).to.eql({ f: 'a\nb\nC\n' });
  });
});

describe('diffs as models and other tools write them', () => {
  const change = '@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n';
  const forms = {
    timestamps: `--- f\t2024-01-01 10:00:00\n+++ f 2024-01-02 10:00:00.000 +0100\n${change}`,
    'a backup as the old side': `diff -u f.orig f\n--- f.orig\n+++ f\n${change}`,
    'old and new folders': `--- old/f\n+++ new/f\n${change}`,
    'one prefix only': `--- a/f\n+++ f\n${change}`,
    'a dot folder': `--- ./f\n+++ ./f\n${change}`,
    'only the git header': `diff --git a/f b/f\n${change}`,
    'half of the names': `diff --git a/f b/f\n+++ b/f\n${change}`,
    subversion: `Index: f\n${'='.repeat(67)}\n--- f\t(revision 1)\n+++ f\t(working copy)\n${change}`,
    'no hunk header': edit(' a\n-b\n+B\n c\n'),
    'context without its space': edit('@@\na\n-b\n+B\nc\n'),
    'prose after wrong counts': edit('@@ -1 +1 @@\n a\n-b\n+B\n\nThat fixes it.\n'),
    'format-patch': `Subject: x\n\n- one\n- two\n---\n f | 2 +-\n\ndiff --git a/f b/f\n${edit(change)}-- \n2.39.5\n\n`,
  };
  for (const [name, patch] of Object.entries(forms)) {
    it(`reads ${name}`, async () => expect(await patched(abc, patch)).to.eql({ f: 'a\nB\nc\n' }));
  }

  it('keeps a real folder named a', async () => {
    expect(await patched({ 'a/f': 'x\n' }, '--- a/f\n+++ a/f\n@@\n-x\n+y\n')).to.eql({
      'a/f': 'y\n',
    });
  });

  it('creates a file from -0,0, with empty lines that lost their +', async () => {
    expect(await patched({}, edit('@@ -0,0 +1,3 @@\n+a\n\n+b\n'))).to.eql({ f: 'a\n\nb\n' });
  });

  it('never drops a line that lost its marker', async () => {
    expect(await refusal({}, create('f', '@@ -0,0 +1,2 @@\n+a\nb\n'))).to.match(/^malformed.*"b"/);
    expect(await refusal(abc, edit('@@\n a\n+x\ny\n'))).to.match(/^no-match/);
  });

  it('does not hand the hunks of an unnamed file to the one before it', async () => {
    const patch = `${edit(change)}Index: g\n@@\n-c\n`;
    expect(await refusal(abc, patch)).to.match(/^no-file-named/);
  });

  it('keeps a missing final newline that the patch does not mention', async () => {
    expect(await patched({ f: 'a\r\nb' }, edit('@@\n b\n+c\n'))).to.eql({ f: 'a\r\nb\r\nc' });
  });

  it('keeps each ending of a mixed file, and the BOM in front of a new first line', async () => {
    const patch = edit('@@\n+0\n a\n b\n-c\n+C\n');
    expect(await patched({ f: '\uFEFFa\r\nb\nc\r\n' }, patch)).to.eql({
      f: '\uFEFF0\r\na\r\nb\nC\r\n',
    });
  });

  it('says where a renamed or executable file gets its mode', async () => {
    const patch = `diff --git a/f b/g\nrename from f\nrename to g\ndiff --git a/s b/s\nnew file mode 100755\n`;
    expect((await planPatch(patch, reader(abc))).modes).to.eql([
      { path: 'g', from: 'f', executable: undefined },
      { path: 's', from: undefined, executable: true },
    ]);
  });
});

describe('refusals', () => {
  it('refuses a path outside the root or in .git without reading anything', async () => {
    const paths = {
      'outside-root': [
        '/tmp/x',
        'b//tmp/x',
        'b/d/../../x',
        'C:\\x',
        '..\\x',
        '~/x',
        '"\\056\\056/x"',
      ],
      protected: [
        '.git/config',
        'b/sub/.GIT/hooks/x',
        'git~1/x',
        '.git./x',
        '.g\u200cit/x',
        '.git',
      ],
      malformed: ['"a\\000b"', 'x\u202Etxt.sh'],
    };
    for (const [reason, names] of Object.entries(paths)) {
      for (const name of names) {
        const plan = await planPatch(edit('@@\n-a\n') + create(name), () => expect.fail('read'));
        expect(plan.reason, name).to.equal(reason);
      }
    }
  });

  it('names a binary file, a link and a file that cannot be read', async () => {
    const binary = 'diff --git a/p.png b/p.png\nBinary files a/p.png and b/p.png differ\n';
    expect(await refusal({}, binary)).to.match(/^unsupported: p.png is a binary/);
    expect(await refusal({ f: 'a\n\0' }, edit('@@\n-a\n'))).to.match(/^unsupported: f is a binary/);
    expect(await refusal({}, create('f', '+\ud800\n'))).to.match(/^unsupported: f is not valid/);
    expect(await refusal({}, 'diff --git a/l b/l\nnew file mode 120000\n')).to.contain('link');
    const plan = await planPatch(edit('@@\n-a\n'), () => Promise.reject(new Error('locked')));
    expect(plan).to.eql({
      ok: false,
      reason: 'unreadable',
      message: 'f could not be read: locked',
    });
  });

  it('refuses to delete lines that the patch does not show, or to rename onto a file', async () => {
    expect(await refusal(abc, '--- a/f\n+++ /dev/null\n@@\n-a\n')).to.match(/^no-match/);
    const rename = 'diff --git a/f b/g\nrename from f\nrename to g\n';
    expect(await refusal({ ...abc, g: '' }, rename)).to.match(/^already-exists: g/);
  });

  it('never reports success for a patch that does nothing', async () => {
    expect(await refusal(abc, '')).to.match(/^no-file-named/);
    expect(await refusal(abc, edit(''))).to.match(/^malformed/);
    expect(await refusal(abc, edit('@@\n-a\n+a\n'))).to.match(/^no-changes/);
  });

  it('gives up on input beyond its limits', async () => {
    expect(await refusal({}, 'x'.repeat(20_000_001))).to.match(/^too-large/);
    expect(await refusal({}, create(`"${'n'.repeat(15e6)}`))).to.match(/^too-large/);
    expect(await refusal({}, '\n'.repeat(1_000_001))).to.match(/^too-large/);
    expect(await refusal(abc, edit('@@\n a\n').repeat(201))).to.match(/^too-large/);
    const hunk = `@@\n${' a\n b\n'.repeat(2000)}-b\n`;
    expect(await refusal({ f: 'a\nb\n'.repeat(50_000) }, edit(hunk))).to.match(/^too-large/);
  });

  it('refuses to undo over a later edit, and names the file (L8)', async () => {
    const plan = await planPatch(edit('@@\n-a\n+A\n') + create('g'), reader(abc));
    const undo = await planUndo(plan.changes, reader({ f: 'A\nb\nc\n', g: 'mine\n' }));
    expect(undo).to.include({ ok: false, reason: 'changed' });
    expect(undo.message).to.match(/^g has changed/);
  });
});
