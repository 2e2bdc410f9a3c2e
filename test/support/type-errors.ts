import path from 'node:path';
import ts from 'typescript';
import { root } from '../../scripts/lib/project.mjs';

/**
 * What a user's strict `tsc` says of these sources, a map from path to text. They are compiled as
 * if they lay in the checkout, where `liveturn` names its build.
 */
export function typeErrors(sources: Map<string, string>, checkout = root, extraOptions = {}) {
  const files = new Map([...sources].map(([file, text]) => [path.join(checkout, file), text]));
  const options = {
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    jsx: ts.JsxEmit.ReactJSX,
    types: ['node'],
    strict: true,
    skipLibCheck: true,
    noEmit: true,
    ...extraOptions,
  };
  const host = ts.createCompilerHost(options);
  host.getCurrentDirectory = () => checkout;
  host.readFile = (file) => files.get(file) ?? ts.sys.readFile(file);
  host.fileExists = (file) => files.has(file) || ts.sys.fileExists(file);
  const program = ts.createProgram([...files.keys()], options, host);
  return ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host);
}
