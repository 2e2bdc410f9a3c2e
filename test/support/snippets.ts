// Finds the code blocks of a markdown page, and checks each in the way that its language allows.
import { transformSync } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import parse5 from 'parse5';
import ts from 'typescript';
import { readJson, root } from '../../scripts/lib/project.mjs';
import { publicElements } from '../../scripts/lib/public-elements.mjs';
import { typeErrors } from './type-errors.js';

/** `line` is that of the opening fence, and `title` the name of a file that the reader is to save. */
export type Snippet = {
  page: string;
  line: number;
  language: string;
  code: string;
  title?: string;
};

export const read = (file: string) => readFileSync(path.join(root, file), 'utf8');

export function snippetsIn(page: string, markdown = read(page)): Snippet[] {
  const fences = markdown.matchAll(/^([ >]*)(`{3,}|~{3,}) *(\w*)(.*)\n([^]*?)^\1\2$/gm);
  return [...fences].map(({ 1: indent, 3: language, 4: info, 5: code, index }) => ({
    page,
    line: markdown.slice(0, index).split('\n').length,
    language,
    title: /title="(.+)"/.exec(info)?.[1],
    code: code.replace(new RegExp(`^${indent}`, 'gm'), ''),
  }));
}

const elements = publicElements();
const has = (items, name: string) => items?.some((item) => item.name === name);
const globalAttribute = /^(id|class|style|slot|hidden|lang|dir|title|role|part|(aria|data)-.+)$/;
const nodesIn = (node) => [node, ...((node.content ?? node).childNodes ?? []).flatMap(nodesIn)];
const attributeOf = (node, name: string) => node.attrs.find((a) => a.name === name)?.value;
const textOf = (node) => node.childNodes[0]?.value ?? '';

/** Gives the problems in markup, and the module that its scripts and attributes amount to. */
function checkHtml(code: string, pageText: string) {
  const problems: string[] = [];
  const lines = code.split('\n').map(() => '');
  const onParseError = (error) => error.code !== 'missing-doctype' && problems.push(error.code);
  const nodes = nodesIn(parse5.parse(code, { sourceCodeLocationInfo: true, onParseError }));

  for (const node of nodes.filter((node) => node.tagName && node.sourceCodeLocation)) {
    const at = node.sourceCodeLocation.startTag.endLine - 1;
    if (node.tagName === 'style') problems.push(...checkCss(textOf(node)));
    if (node.tagName === 'script' && attributeOf(node, 'type') === 'importmap') {
      problems.push(...checkJson(textOf(node)));
    } else if (node.tagName === 'script') {
      textOf(node)
        .split('\n')
        .forEach((text, index) => (lines[at + index] += text));
    }
    const address = attributeOf(node, 'src') ?? attributeOf(node, 'href');
    const file = /node_modules\/liveturn\/(.+)/.exec(address)?.[1];
    if (file && !ts.sys.fileExists(path.join(root, file))) problems.push(`no file ${file}`);

    const slot = attributeOf(node, 'slot');
    const parent = elements.find(({ tagName }) => tagName === node.parentNode.tagName);
    if (slot && parent && !has(parent.slots, slot)) {
      problems.push(`<${parent.tagName}> has no slot "${slot}"`);
    }

    const element = elements.find(({ tagName }) => tagName === node.tagName);
    const isReadersOwn = pageText.includes(`define('${node.tagName}'`);
    if (!element && node.tagName.includes('-') && !isReadersOwn) {
      problems.push(`no element <${node.tagName}>`);
    }
    for (const { name, value } of element ? node.attrs : []) {
      const attribute = element.attributes?.find((attribute) => attribute.name === name);
      if (!attribute && !globalAttribute.test(name)) {
        problems.push(`<${node.tagName}> has no attribute "${name}"`);
      } else if (attribute && !/\b(boolean|number)\b/.test(attribute.type?.text)) {
        const target = `document.createElement('${node.tagName}').${attribute.fieldName}`;
        lines[at] += `;${target} = ${JSON.stringify(value)};`;
      }
    }
  }
  return { problems, module: lines.join('\n') };
}

const { tokenDefaults, customPropertyOf } = await import(
  path.join(root, 'dist/packages/elements/src/theme/tokens.js')
);
const tokens = Object.keys(tokenDefaults).map(customPropertyOf);
const anyElementHas = (group: string, name: string) =>
  elements.some((element) => has(element[group], name));
const allIn = (code: string, pattern: RegExp) => [...code.matchAll(pattern)].map(([, a]) => a);

function checkCss(code: string) {
  const { warnings } = transformSync(code, { loader: 'css', logLevel: 'silent' });
  return [
    ...warnings.map(({ text }) => text),
    ...allIn(code, /(--lt-[\w-]+)/g)
      .filter((name) => !tokens.includes(name) && !anyElementHas('cssProperties', name))
      .map((name) => `no token ${name}`),
    // An element also exports the parts of those inside it.
    ...allIn(code, /::part\(([\w-]+)\)/g)
      .filter((name) => !anyElementHas('cssParts', name))
      .map((name) => `no part "${name}"`),
  ];
}

function checkJson(code: string) {
  try {
    JSON.parse(code);
    return [];
  } catch (error) {
    return [error.message];
  }
}

/** Parses the code with another program, which does not run it. */
function checkWith(code: string, command: string, ...args: string[]) {
  const { status, stderr, error } = spawnSync(command, args, { input: code, encoding: 'utf8' });
  return status === 0 ? [] : [error?.message ?? stderr.trim()];
}

const { scripts } = readJson('package.json');
const checks = {
  css: checkCss,
  json: checkJson,
  python: (code) => checkWith(code, 'python3', '-c', 'import ast,sys; ast.parse(sys.stdin.read())'),
  sh: (code) => [
    ...checkWith(code, 'bash', '-n'),
    ...allIn(code, /npm run ([\w:-]+)/g)
      .filter((name) => !(name in scripts))
      .map((name) => `no script "${name}"`),
  ],
  // Diagrams, and what a program prints.
  text: () => [],
  console: () => [],
};

/** All that is wrong with these snippets, each as a line that starts with the page and its line. */
export function problemsIn(snippets: Snippet[]) {
  const context = 'test/ci/package/fixtures/sample-context.d.ts';
  const modules = new Map([[context, read(context)]]);
  const problems = snippets.flatMap(({ page, line, language, code }) => {
    const compile = (extension: string, source: string) => {
      // Moved down, so that an error has the page's line number.
      const module = `import 'liveturn/define';${'\n'.repeat(line)}${source}`;
      modules.set(`${page}.${line}.${extension}`, module);
    };
    let found: string[] = [];
    if (/^[jt]sx?$/.test(language)) {
      compile(language, code);
    } else if (language === 'html') {
      const onPage = snippets.filter((other) => other.page === page).map(({ code }) => code);
      const html = checkHtml(code, onPage.join(''));
      compile('js', html.module);
      found = html.problems;
    } else {
      found = checks[language]?.(code) ?? [`nothing checks the language "${language}"`];
    }
    return found.map((problem) => `${page}(${line}): ${problem}`);
  });
  const options = { checkJs: true, allowJs: true, experimentalDecorators: true };
  const errors = typeErrors(modules, root, options).replace(/\.\d+\.[jt]sx?\(/g, '(');
  return [...problems, ...errors.split(/\n(?! )/).filter(Boolean)];
}
