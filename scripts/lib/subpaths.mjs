import { filesUnder, readJson } from './project.mjs';

/**
 * Every module that the built package exports, with the wildcards spelt out.
 * @returns {{ specifier: string, file: string }[]}
 */
export function subpaths() {
  const built = filesUnder('dist').sort();
  /** @type {Record<string, string>} */
  const exports = readJson('package.json').exports;
  return Object.entries(exports)
    .filter(([, target]) => target.endsWith('.js'))
    .flatMap(([subpath, target]) => {
      const name = subpath.replace('.', 'liveturn');
      const [start = '', end] = target.slice('./'.length).split('*');
      if (end === undefined) return [{ specifier: name, file: start }];
      return built
        .filter((file) => file.startsWith(start) && file.slice(start.length).endsWith(end))
        .map((file) => ({
          specifier: name.replace('*', file.slice(start.length, -end.length)),
          file,
        }));
    });
}
