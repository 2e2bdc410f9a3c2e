import { expect } from 'chai';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import ts from 'typescript';
import { filesUnder, root } from '../../../scripts/lib/project.mjs';

const read = (file: string) => readFileSync(path.join(root, file), 'utf8');
const unindented = (code: string) => code.replace(/^ +/gm, '').trim();
const examples = filesUnder('examples').map((file) => unindented(read(file)));
const pages = ['README.md', ...filesUnder('docs')].filter(
  (file) => file.endsWith('.md') && ts.sys.fileExists(path.join(root, file)),
);

const samples = pages.flatMap((page) =>
  [...read(page).matchAll(/^ *```(\w*)\n([^]*?)^ *```$/gm)].map((match) => ({
    page,
    line: match.input.slice(0, match.index).split('\n').length,
    language: match[1]!,
    code: match[2]!,
    isFromExample: examples.some((example) => example.includes(unindented(match[2]!))),
  })),
);

/** Each sample is a module beside its page, where `liveturn` names the built package. */
function problemsIn(modules: typeof samples) {
  const sources = new Map(
    modules.map(({ page, line, language, code }) => [
      path.join(root, `${page}.${line}.${language}`),
      // Moved down, so that an error has the page's line number.
      `import 'liveturn/define';${'\n'.repeat(line)}${code}`,
    ]),
  );
  const options = {
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    jsx: ts.JsxEmit.ReactJSX,
    types: ['node'],
    strict: true,
    skipLibCheck: true,
    noEmit: true,
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (file) => sources.get(file) ?? ts.sys.readFile(file);
  const context = path.join(root, 'test/ci/package/fixtures/sample-context.d.ts');
  const program = ts.createProgram([context, ...sources.keys()], options, host);
  return ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host);
}

describe("the manual's code samples", () => {
  it('type-check against the built package, unless they are taken from an example', () => {
    const typed = samples.filter(
      (sample) => /^tsx?$/.test(sample.language) && !sample.isFromExample,
    );
    expect(typed).not.to.be.empty;
    const problems = problemsIn(typed);
    expect(problems, `\n${problems}`).to.have.length(0);
  });

  it('are all taken from the examples on the frameworks page', () => {
    const own = samples.filter(({ page }) => page === 'docs/frameworks.md');
    expect(own).not.to.be.empty;
    expect(own.filter(({ isFromExample }) => !isFromExample)).to.deep.equal([]);
  });
});
