import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { fixturePath } from './support.js';

/** Compiles the released programs as if they lay in a checkout, where `liveturn` is its build. */
export function typeErrorsIn(checkout) {
  const sources = new Map(
    readdirSync(fixturePath('programs')).map((name) => [
      path.join(checkout, name),
      readFileSync(fixturePath(`programs/${name}`), 'utf8'),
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
  host.getCurrentDirectory = () => checkout;
  host.readFile = (file) => sources.get(file) ?? ts.sys.readFile(file);
  host.fileExists = (file) => sources.has(file) || ts.sys.fileExists(file);
  const program = ts.createProgram([...sources.keys()], options, host);
  return ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host);
}
