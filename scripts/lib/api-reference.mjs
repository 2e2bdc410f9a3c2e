// Has TypeDoc write the API reference, which Storybook serves under api/.
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { Application, OptionDefaults } from 'typedoc';
import { filesUnder, readJson, root, unlessCurrent } from './project.mjs';

const folder = '.storybook/generated';

/** The import path of each entry that has exports, by the folder of its source. */
const importPaths = new Map(
  Object.entries(readJson('package.json').exports).flatMap(([subpath, target]) => {
    const source = /^\.\/dist\/([^*]+)\/index\.js$/.exec(target)?.[1];
    return source ? [[source, subpath.replace('.', 'liveturn')]] : [];
  }),
);

/** @returns {Promise<void>} */
async function generate() {
  console.error('Writing the API reference…');
  const app = await Application.bootstrap({
    name: 'liveturn',
    entryPoints: [...importPaths.keys()].map((source) => `${root}${source}/index.ts`),
    tsconfig: path.join(root, 'tsconfig.build.json'),
    readme: 'none',
    blockTags: [...OptionDefaults.blockTags, '@element', '@fires', '@slot', '@csspart', '@cssprop'],
    skipErrorChecking: true,
    disableSources: true,
    excludeExternals: true,
    excludeInternal: true,
    excludeProtected: true,
    logLevel: 'Error',
  });
  const project = await app.convert();
  if (!project) throw new Error('TypeDoc could not read the source.');
  for (const module of project.children ?? []) {
    module.name = importPaths.get(module.name) ?? module.name;
  }
  await app.generateDocs(project, path.join(root, folder, 'api'));
}

/** Writes it, unless it is up to date. @returns {Promise<void>} */
export async function ensureApiReference() {
  mkdirSync(path.join(root, folder), { recursive: true });
  const inputs = [
    'package.json',
    'scripts/lib/api-reference.mjs',
    ...['packages', 'hosts'].flatMap(filesUnder),
  ];
  await unlessCurrent(`${folder}/.api`, inputs, generate);
}
