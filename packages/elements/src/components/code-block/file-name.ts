/** Names the file that a block of code is saved as. It loads with the first save. */

/** Languages whose name is not the extension of their files. */
const namesByExtension = {
  bat: 'batch cmd dos',
  clj: 'clojure',
  conf: 'apache nginx',
  cpp: 'c++',
  cs: 'c# csharp',
  erl: 'erlang',
  ex: 'elixir',
  fs: 'f# fsharp',
  go: 'golang',
  hs: 'haskell',
  jl: 'julia',
  js: 'javascript node',
  kt: 'kotlin',
  m: 'matlab objc objective-c objectivec',
  md: 'markdown',
  ml: 'ocaml',
  mmd: 'mermaid',
  pl: 'perl',
  proto: 'protobuf',
  ps1: 'powershell ps pwsh',
  py: 'python python3',
  rb: 'ruby',
  rs: 'rust',
  sh: 'bash shell',
  sol: 'solidity',
  sql: 'mysql postgres postgresql sqlite',
  tex: 'latex math',
  tf: 'terraform',
  ts: 'typescript',
  txt: 'console output plain plaintext shellsession text',
  vb: 'vbnet',
  wat: 'wasm',
};

/** Languages whose tools look for a file of one name. */
const wholeNames = new Map([
  ['cmake', 'CMakeLists.txt'],
  ['docker', 'Dockerfile'],
  ['dockerfile', 'Dockerfile'],
  ['make', 'Makefile'],
  ['makefile', 'Makefile'],
]);

/** The last step of a path, if it has an extension and only signs that every system allows. */
const fileAtEnd = /(?:^|[:/\\])([\p{L}\d_.+-]{0,100}\.[A-Za-z][A-Za-z\d]{0,11})$/u;
/** A first line such as `// src/app.ts` or `<!-- File: index.html -->`. */
const pathInComment =
  /^(?:\/[/*]|#|--|<!--) *(?:file(?:name)?: *)?(\S{1,300}) *(?:\*\/|-->)?\r?\n/i;

function extensionOf(language: string): string {
  const known = Object.entries(namesByExtension).find(([, names]) =>
    names.split(' ').includes(language),
  );
  return known?.[0] ?? (/^[a-z][a-z\d]{0,11}$/.test(language) ? language : 'txt');
}

/**
 * The name that the fence's label gives, as `app.ts` and `ts:src/app.ts` do, or that a comment on
 * the first line gives to a file of this language. Otherwise `code` with the language's extension.
 */
export function fileNameOf(label: string, code: string): string {
  const labelled = fileAtEnd.exec(label)?.[1];
  if (labelled) return labelled;
  const language = label.toLowerCase().replace(/[{,:].*/, '');
  const extension = extensionOf(language);
  const commented = fileAtEnd.exec(pathInComment.exec(code)?.[1] ?? '')?.[1];
  // A file that holds JSX is labelled with the plain language as often as not.
  const fits = new RegExp(`\\.${extension}x?$`, 'i');
  if (commented && fits.test(commented)) return commented;
  return wholeNames.get(language) ?? `code.${extension}`;
}
