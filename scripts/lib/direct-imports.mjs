// In the source, folders import each other by name, as `#core`. Those names lead to TypeScript
// files, so the built package has paths in their place.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { readJson, root } from './project.mjs';

/** @type {Record<string, string>} */
const names = readJson('package.json').imports;
const namedImport = /^(import|export) \{([^}]*)\} from "(#[\w-]+)";$/gm;

/** @param {string} specifier @param {string} [importer] @returns {string} The source file that it means. */
function sourceOf(specifier, importer = '') {
  if (specifier.startsWith('.'))
    return path.resolve(importer, '..', specifier.replace(/js$/, 'ts'));
  for (const [name, target] of Object.entries(names)) {
    const match = new RegExp(`^${name.replace('*', '(.+)')}$`).exec(specifier);
    if (match) return path.join(root, target.replace('*', match[1] ?? ''));
  }
  throw new Error(`${specifier} is not among the imports of package.json.`);
}

/** @param {string} source @param {string} builtFile @returns {string} */
function pathTo(source, builtFile) {
  const built = path.join(root, 'dist', path.relative(root, source)).replace(/ts$/, 'js');
  const relative = path.relative(path.dirname(builtFile), built).replaceAll(path.sep, '/');
  return relative.startsWith('.') ? relative : `./${relative}`;
}

/** @param {string} name @param {string} index @returns {string} The file that an index has it from. */
function homeOf(name, index) {
  const lists = readFileSync(index, 'utf8').matchAll(/^export \{([^}]*)\} from '([^']+)';/gm);
  for (const [, list = '', specifier = ''] of lists) {
    if (list.split(',').some((item) => item.trim() === name)) return sourceOf(specifier, index);
  }
  return index;
}

/** @param {string} code @param {string} builtFile @returns {string} */
export const withRelativeImports = (code, builtFile) =>
  code.replace(/(?<=(?:from |import |import\()["'])#[\w./-]+/g, (specifier) =>
    pathTo(sourceOf(specifier), builtFile),
  );

/**
 * Also passes by each folder's index. esbuild puts all that an index reaches into the first chunk
 * that uses it, so an element that wanted one function of the core would bring the whole engine.
 * @param {string} code @param {string} builtFile @returns {string}
 */
export function withDirectImports(code, builtFile) {
  const direct = code.replace(namedImport, (_, keyword, /** @type {string} */ list, specifier) =>
    (list.match(/\w+(?: as \w+)?/g) ?? [])
      .map((item) => {
        const home = homeOf(item.replace(/ as .*/, ''), sourceOf(specifier));
        return `${keyword} { ${item} } from "${pathTo(home, builtFile)}";`;
      })
      .join('\n'),
  );
  return withRelativeImports(direct, builtFile);
}
