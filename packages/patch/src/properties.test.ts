import { expect } from 'chai';
import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, it } from 'node:test';
import { createPatch, parsePatch, PatchParser, planPatch, planUndo } from './index.js';
import { patched, reader, withChanges, type Files } from './testing/plan.js';

const seed = 6;
const line = fc.oneof(
  fc.constantFrom('', '}', '  x', '\tx', '-- a', '+ b', '@@ -1 +1 @@', '\\ c', '```', '- ', 'é😀'),
  fc.constantFrom('diff --git a/x b/x', '--- a/x', '+++ b/x', '$&', 'a\rb', 'a\u2028b'),
  fc.string({ maxLength: 6 }),
);
const splice = fc.tuple(fc.nat(30), fc.nat(3), fc.array(line, { maxLength: 3 }));

/** A file before and after some random edits. */
const edited = fc
  .record({
    lines: fc.array(line, { maxLength: 30, size: 'max' }),
    splices: fc.array(splice, { maxLength: 4 }),
    ending: fc.constantFrom('\n', '\n', '\r\n'),
    bom: fc.constantFrom('', '', '\uFEFF'),
    closed: fc.tuple(fc.boolean(), fc.boolean()),
    fate: fc.constantFrom('edit', 'edit', 'edit', 'create', 'delete', 'rename'),
    name: fc.constantFrom('f.txt', 'two words.md', 'menú/é.js', 'a/b/c', 'q"uote', 'x b/y'),
  })
  .map(({ lines, splices, ending, bom, closed, fate, name }) => {
    const changed = splices.reduce((all, [at, n, add]) => all.toSpliced(at, n, ...add), lines);
    const join = (all: string[], close: boolean) => bom + all.join(ending) + (close ? ending : '');
    return {
      name,
      hasBom: bom !== '',
      newName: fate === 'rename' ? `moved/${name}` : name,
      before: fate === 'create' ? null : join(lines, closed[0]),
      after: fate === 'delete' ? null : join(changed, closed[1]),
    };
  });

/** What real git prints for the step from one set of files to another, once per set of flags. */
function gitDiffs(before: Files, after: Files, flagSets: string[][]) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'liveturn-git-'));
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args: string[]) => execFileSync('git', args, { cwd: root, env }).toString();
  const stage = (files: Files) => {
    fs.rmSync(path.join(root, 'files'), { recursive: true, force: true });
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
      fs.writeFileSync(path.join(root, name), text);
    }
    git('add', '--all');
    return git('write-tree').trim();
  };
  try {
    git('init', '--quiet', '--initial-branch=main');
    const trees = [stage(before), stage(after)];
    return flagSets.map((flags) => git('diff', ...flags, ...trees));
  } finally {
    fs.rmSync(root, { recursive: true });
  }
}

describe('random edits', () => {
  // Git may pair any two files as a rename, and a file keeps its BOM, so the two kinds stay apart.
  for (const hasBom of [false, true]) {
    it(`gives the edited files from git diff and undoes them, with${hasBom ? '' : 'out'} a BOM`, async () => {
      const before: Files = {};
      const after: Files = {};
      const ofThisKind = edited.filter((file) => file.hasBom === hasBom);
      fc.sample(ofThisKind, { seed, numRuns: hasBom ? 150 : 450 }).forEach((file, index) => {
        if (file.before !== null) before[`files/${index}/${file.name}`] = file.before;
        if (file.after !== null) after[`files/${index}/${file.newName}`] = file.after;
      });
      const flagSets = [['--no-renames'], ['-M'], ['-C', '-U1'], ['-U0'], ['--no-prefix']];

      for (const patch of gitDiffs(before, after, flagSets)) {
        const plan = await planPatch(patch, reader(before), { strict: true });
        expect(plan.message).to.equal(undefined);
        const result = withChanges(before, plan.changes);
        for (const name in { ...result, ...after })
          expect(result[name], name).to.equal(after[name]);
        const undo = await planUndo(plan.changes, reader(after));
        expect(withChanges(after, undo.changes)).to.eql(before);
      }
    });
  }

  it('gives the later text from a patch made of two texts', () =>
    fc.assert(
      fc.asyncProperty(edited, async ({ name, before, after }) => {
        fc.pre(before !== after);
        const patch = await createPatch({ path: name, before, after });
        const files = before === null ? {} : { [name]: before };
        expect((await patched(files, patch))[name] ?? null).to.equal(after);
      }),
      { seed, numRuns: 1000 },
    ));

  it('makes one hunk of a change that is too long to search', async () => {
    const text = (word: string, count: number) =>
      Array.from({ length: count }, (_, i) => word + i).join('\n');
    for (const margin of ['', `\n${text('same', 9)}\n`]) {
      const [before, after] = ['a', 'b'].map((word) => margin + text(word, 1100) + margin);
      const patch = await createPatch({ path: 'f', before, after });
      expect(patch).to.not.contain('same4');
      expect(await patched({ f: before }, patch, { strict: true })).to.eql({ f: after });
    }
  });
});

describe('fuzzing', () => {
  const piece = fc.oneof(
    fc.constantFrom('--- a/f\n+++ b/f\n', '--- /dev/null\n+++ b/g\n', '--- a/f\n+++ /dev/null\n'),
    fc.constantFrom('@@\n', '@@ -1,2 +1 @@\n', '@@ -0,0 +1 @@\n', '@@ -99999999999999999999 +1 @@'),
    fc.constantFrom(
      ' a\n',
      '-b\n',
      '+c\n',
      '-a\n',
      '\n',
      '\r',
      '\\ No newline\n',
      '-- \n',
      '2.3\n',
    ),
    fc.constantFrom(
      'diff --git ',
      'a/f b/g\n',
      'rename from f\n',
      'rename to ',
      '"\\3',
      '../',
      '--- ',
    ),
    fc.string({ unit: 'binary', maxLength: 4 }),
  );
  const noise = fc.array(piece, { maxLength: 14, size: 'max' }).map((pieces) => pieces.join(''));

  it('parses any text the same, however it is cut into chunks', () =>
    fc.assert(
      fc.property(noise, fc.integer({ min: 1, max: 9 }), (text, size) => {
        const parser = new PatchParser();
        for (let at = 0; at < text.length; at += size) parser.write(text.slice(at, at + size));
        parser.end();
        expect(parser.files).to.eql(parsePatch(text));
      }),
      { seed, numRuns: 3000 },
    ));

  it('answers any text with a refusal, or with changes inside the root', () =>
    fc.assert(
      fc.asyncProperty(noise, async (text) => {
        const files = { f: 'a\nb\n' };
        const plan = await planPatch(text, reader(files));
        if (!plan.ok) expect(plan.reason).to.not.equal('unreadable');
        for (const { path, before } of plan.changes ?? []) {
          expect(path).to.not.match(/^\/|(^|\/)\.\.(\/|$)/);
          expect(before).to.equal(await reader(files)(path));
        }
      }),
      { seed, numRuns: 5000 },
    ));
});
