// Checks every code block in the manual against the built package. It needs no registry:
//   npm test -- test/ci/package/samples
// A name that a block takes for granted is declared in fixtures/sample-context.d.ts.
import { expect } from 'chai';
import { marked } from 'marked';
import { execFileSync } from 'node:child_process';
import { describe, it } from 'node:test';
import { manualPages } from '../../../scripts/lib/manual.mjs';
import { root } from '../../../scripts/lib/project.mjs';
import { problemsIn, read, snippetsIn } from '../../support/snippets.js';

const pages = manualPages();
const snippets = pages.flatMap((page) => snippetsIn(page));

const unindented = (code: string) => code.replace(/^ +/gm, '').trim();
const examples = execFileSync('git', ['ls-files', '-co', '--exclude-standard', 'examples/*/*'], {
  cwd: root,
  encoding: 'utf8',
})
  .trim()
  .split('\n')
  .map((file) => unindented(read(file)));
const isExcerpt = ({ code }) => examples.some((example) => example.includes(unindented(code)));

describe("the manual's code blocks", () => {
  it('are all found', () => {
    for (const page of pages) {
      const blocks: string[] = [];
      marked.walkTokens(marked.lexer(read(page)), (token) => {
        if (token.type === 'code') blocks.push(unindented(token.text));
      });
      const found = snippetsIn(page).map(({ code }) => unindented(code));
      expect(found, page).to.deep.equal(blocks);
    }
  });

  it('compile, and name only what the package has', () => {
    // These need a framework's own compiler, or the rest of their file. examples.test.ts builds
    // and runs the example that each is taken from.
    const isBuiltAsExample = (snippet) =>
      /^docs\/(agent-)?frameworks\.md$/.test(snippet.page) &&
      /^(vue|svelte|[jt]s)$/.test(snippet.language) &&
      isExcerpt(snippet);
    // guide.test.ts runs these, as the files of one project.
    const isRunAsGuide = ({ page, language }) =>
      page === 'docs/getting-started.md' && language === 'js';
    // An example has scripts of its own, and examples.test.ts runs its README's commands.
    const startsExample = ({ page }) => /^examples\/.+\/README/.test(page);
    const checkedElsewhere = [isBuiltAsExample, isRunAsGuide, startsExample];
    const problems = problemsIn(
      snippets.filter((snippet) => !checkedElsewhere.some((is) => is(snippet))),
    );
    expect(problems.length, `\n${problems.join('\n')}\n`).to.equal(0);
  });

  it('are all taken from the examples on the frameworks page', () => {
    const own = snippets.filter(({ page }) => page === 'docs/frameworks.md');
    expect(own).not.to.be.empty;
    expect(own.filter((snippet) => !isExcerpt(snippet))).to.deep.equal([]);
  });

  it('are refused, with their page and line, when they are wrong', () => {
    const wrong = [
      ['ts', `import { nothing } from 'liveturn';`, 'nothing'],
      ['js', 'chat.verbose = 1;', 'boolean'],
      ['tsx', `import { AgentChat } from 'liveturn/react'; <AgentChat src={1} />;`, 'number'],
      ['html', '<script type="module">session.halt();</script>', 'halt'],
      ['html', '<agent-talk></agent-talk>', 'agent-talk'],
      ['html', '<agent-chat url="/"></agent-chat>', 'url'],
      ['html', '<agent-chat thinking="loud"></agent-chat>', 'loud'],
      ['html', '<agent-chat><p slot="side"></p></agent-chat>', 'side'],
      ['html', '<script src="node_modules/liveturn/all.js"></script>', 'all.js'],
      ['css', 'p { --lt-tint: red }', '--lt-tint'],
      ['css', 'p::part(bubble) { color: red }', 'bubble'],
      ['json', '{ "a": 1, }', 'JSON'],
      ['sh', 'npm run nothing', 'nothing'],
      ['python', 'def f(:', 'SyntaxError'],
      ['typescript', 'let a;', 'typescript'],
    ];
    const fenced = ([language, code]) => `\`\`\`${language}\n${code}\n\`\`\`\n`;
    const problems = problemsIn(
      wrong.flatMap((block, index) => snippetsIn(`${index}.md`, fenced(block))),
    );
    wrong.forEach(([, code, cause], index) => {
      const own = problems.filter((problem) => problem.startsWith(`${index}.md(`));
      expect(own.join('\n'), code)
        .to.include(cause)
        .and.match(/^\d+\.md\((1|2,\d+)\)/);
    });
  });
});
