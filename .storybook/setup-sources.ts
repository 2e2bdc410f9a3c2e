// A Vite plugin: `import source from '../setups/FILE?shown'` gives that file as a reader should see
// it, without its types, with the package's public import paths, and one declaration at a time.
import { readFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import ts from 'typescript';
import type { Plugin } from 'vite';

export interface SetupSource {
  /** The module that each imported name comes from. */
  readonly imports: Record<string, string>;
  /** `uses` lists the imports and the other declarations that the code mentions. */
  readonly declarations: Record<string, { code: string; uses: string[] }>;
}

const publicPaths: Record<string, string> = {
  '#core': 'liveturn',
  '#elements': 'liveturn/elements',
  '#hub/history/index.js': 'liveturn/history',
  '#patch': 'liveturn/patch',
  '#sources': 'liveturn/sources',
};

function namesIn(node: ts.Node): string[] {
  if (ts.isIdentifier(node)) return [node.text];
  return ts.isPropertyAccessExpression(node)
    ? namesIn(node.expression)
    : node.getChildren().flatMap(namesIn);
}

async function sourceOf(fileName: string): Promise<SetupSource> {
  const compilerOptions = { target: ts.ScriptTarget.ESNext, jsx: ts.JsxEmit.Preserve };
  const { outputText } = ts.transpileModule(readFileSync(fileName, 'utf8'), {
    fileName,
    compilerOptions,
  });
  const text = await format(outputText, { ...(await resolveConfig(fileName)), parser: 'babel' });
  const { statements } = ts.createSourceFile('setup.jsx', text, ts.ScriptTarget.ESNext, true);
  const source: SetupSource = { imports: {}, declarations: {} };
  for (const statement of statements) {
    const [name = '', ...others] = new Set(namesIn(statement));
    if (ts.isImportDeclaration(statement)) {
      const from = statement.moduleSpecifier.getText().slice(1, -1);
      for (const each of [name, ...others]) source.imports[each] = publicPaths[from] ?? from;
    } else {
      const code = statement.getText().replace(/^export /, '');
      const comment = text.slice(statement.getStart(undefined, true), statement.getStart());
      // What a declaration needs comes before it in its file.
      const uses = others.filter((each) =>
        [source.imports, source.declarations].some((known) => Object.hasOwn(known, each)),
      );
      source.declarations[name] = { code: comment + code, uses };
    }
  }
  return source;
}

export const setupSources: Plugin = {
  name: 'setup-sources',
  enforce: 'pre',
  async load(id) {
    const [file = '', query] = id.split('?');
    if (query !== 'shown') return undefined;
    this.addWatchFile(file);
    return `export default ${JSON.stringify(await sourceOf(file))};`;
  },
};
