import { expect } from 'chai';
import { describe, it } from 'node:test';
import { CodeStream } from './code-stream.js';
import { loadedGrammar, loadGrammar, registerLanguage } from './grammars.js';
import { builtInLanguages } from './languages.js';
import type { Span } from './spans.js';

/** Each visible character with its kind. */
const colours = (spans: Span[]) =>
  spans.flatMap(({ text, kind }) => [...text.replace(/\s/g, '')].map((each) => each + kind));

describe('grammars', () => {
  it('loads every built-in language', async () => {
    for (const name of Object.keys(builtInLanguages)) {
      const lines = (await loadGrammar(name))!.highlight(['a = "b"', '', '1']);
      expect(lines.map((line) => line.map(({ text }) => text).join(''))).to.eql([
        'a = "b"',
        '',
        '1',
      ]);
    }
  });

  it('leaves code plain if the private parts of highlight.js are not as expected', async () => {
    let hljs;
    registerLanguage('toad', async () => ({
      default: (instance) => ((hljs = instance), { keywords: 'hop', contains: [] }),
    }));
    const grammar = (await loadGrammar('toad'))!;
    const changes = [
      (result) => delete result._emitter,
      (result) => (result._emitter = {}),
      () => expect.fail('It called a method that our emitter lacks.'),
    ];
    for (const change of changes) {
      const plugin = { 'after:highlight': change };
      hljs.addPlugin(plugin);
      const spans = new CodeStream(grammar).write('hop 1\n\nhop 2').flat();
      hljs.removePlugin(plugin);
      expect(spans).to.eql([{ text: 'hop 1\n\nhop 2', kind: undefined }]);
    }
    expect(grammar.highlight(['hop'])).to.eql([[{ text: 'hop', kind: 'keyword' }]]);
  });

  it('finds one by alias, path or decorated name', async () => {
    const grammar = await loadGrammar('typescript');
    for (const name of ['TSX', 'src/app.test.ts', 'ts{1,3}', 'ts:app']) {
      expect(loadedGrammar(name), name).to.equal(grammar);
    }
    expect(await loadGrammar('docker/Dockerfile')).to.equal(await loadGrammar('dockerfile'));
    expect(await loadGrammar('__proto__')).to.equal(undefined);
  });

  it('takes more from the application, and tries again after a failed load', async (context) => {
    const warn = context.mock.method(console, 'warn', () => {});
    let attempts = 0;
    const load = async () => {
      if (attempts++ === 0) throw new Error('offline');
      return { default: () => ({ keywords: 'hop', contains: [] }) };
    };
    registerLanguage('Frog', load, { aliases: ['FRG'] });

    expect(await loadGrammar('frog')).to.equal(undefined);
    expect(warn.mock.callCount()).to.equal(1);
    expect((await loadGrammar('a.frg'))!.highlight(['hop'])).to.eql([
      [{ text: 'hop', kind: 'keyword' }],
    ]);
  });
});

describe('CodeStream', () => {
  const body = (line: string) => `${line}\n`.repeat(150);
  const samples = {
    js: `/*\n${body('if 1')}*/\nlet a = \`\n${body('if ${b} 2')}\`;\nreturn 3;`,
    python: `def a():\n  """\n${body('  if 1')}  """\n  return 2`,
    html: `<script>\n${body('const a = 1;')}</script>\n<!--\n${body('<b>')}-->\n<i>`,
    bash: `cat <<EOF\n${body('if 1')}EOF\ncat <<END\n${body('if 2')}END\necho "a"`,
    ruby: `a = <<~TEXT\n${body('  if 1')}TEXT\nreturn 2`,
    yaml: `a: |\n${body('  b: 1')}c: 2`,
    css: `a {\n${body('  color: red;')}}\nb { top: 0 }`,
    rust: `let a = r#"\n${body('if 1')}"#;\nreturn 2;`,
  };
  for (const [language, sample] of Object.entries(samples)) {
    it(`colours long ${language} constructs as if it had the whole text`, async () => {
      const grammar = (await loadGrammar(language))!;
      for (let offset = 0; offset < 8; offset++) {
        const code = '\n'.repeat(offset) + sample;
        const stream = new CodeStream(grammar);
        const chunks: Span[][] = [];
        for (const piece of code.match(/[^]{1,23}/g)!) chunks.splice(-1, 1, ...stream.write(piece));

        const expected = colours(grammar.highlight(code.split('\n')).flat());
        const actual = colours(chunks.flat());
        expect(
          actual.findIndex((each, at) => each !== expected[at]),
          `offset ${offset}`,
        ).to.equal(-1);
        expect(
          chunks
            .flat()
            .map(({ text }) => text)
            .join(''),
        ).to.equal(code);
      }
    });
  }

  it('replays only a few lines to resume inside a long comment', async () => {
    const grammar = (await loadGrammar('js'))!;
    let { context } = grammar.resume(['/*']);
    for (let line = 0; line < 100; line++) ({ context } = grammar.resume(['text'], context));
    expect(context.lines).to.eql(['/*']);
  });
});
