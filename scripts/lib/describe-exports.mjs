import path from 'node:path';
import ts from 'typescript';
import { root } from './project.mjs';

const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });

/** @param {ts.Node} node @returns {boolean} Whether it is at the top level of one of our modules. */
function isOurs(node) {
  const statement = ts.isVariableDeclaration(node) ? node.parent.parent : node;
  const file = node.getSourceFile();
  return (
    statement.parent === file && !path.relative(root, file.fileName).startsWith('node_modules')
  );
}

/** @param {ts.Node} node @returns {string} With no comments, private members or file names. */
function print(node) {
  return printer
    .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
    .replace(/^(export )?(declare )?/, ts.isVariableDeclaration(node) ? 'const ' : '')
    .replace(/^ +(#private;|private .*)\n/gm, '')
    .replace(/import\("\.[^"]*"\)\./g, '')
    .replace(/^ +/gm, (indent) => indent.slice(indent.length / 2));
}

/**
 * Lists each entry's exports, and then each declaration once. A type that an export only mentions
 * is there too, since changing it breaks users just as much.
 * @param {{ specifier: string, file: string }[]} entries @returns {string[]}
 */
export function describeExports(entries) {
  /** @param {string} file @returns {string} */
  const typingsOf = (file) => path.join(root, file.replace(/\.js$/, '.d.ts'));
  const program = ts.createProgram(
    entries.map(({ file }) => typingsOf(file)),
    { module: ts.ModuleKind.NodeNext, types: [] },
  );
  const checker = program.getTypeChecker();
  /** @type {Map<ts.Node, string>} */
  const reached = new Map();

  /** @param {ts.Symbol | undefined} symbol @returns {void} */
  function reach(symbol) {
    const target =
      symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    for (const declaration of target?.declarations ?? []) {
      if (reached.has(declaration) || !isOurs(declaration)) continue;
      reached.set(declaration, target?.name ?? '');
      visit(declaration);
    }
  }
  /** @param {ts.Node} node @returns {void} */
  function visit(node) {
    if (ts.isIdentifier(node)) reach(checker.getSymbolAtLocation(node));
    ts.forEachChild(node, visit);
  }

  const lists = entries.flatMap(({ specifier, file }) => {
    const source = program.getSourceFile(typingsOf(file));
    const module = source && checker.getSymbolAtLocation(source);
    // These are made from the manifest, whose elements are listed in their own right.
    const isGenerated = specifier.startsWith('liveturn/types/');
    const symbols = module && !isGenerated ? checker.getExportsOfModule(module) : [];
    // A translation's default export only repeats the keys of `Strings`.
    symbols.filter(({ name }) => name !== 'default').forEach(reach);
    return [specifier, ...symbols.map(({ name }) => `  ${name}`).sort()];
  });
  const declarations = [...reached].map(([node, name]) => `${name}\0${print(node)}`).sort();
  const texts = new Set(declarations.map((entry) => entry.slice(entry.indexOf('\0') + 1)));
  return ['## Exports', ...lists, '', '## Declarations', ...texts, ''];
}
