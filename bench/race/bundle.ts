import { readFile, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build, type Plugin } from 'esbuild';

export const here = (...parts: string[]): string =>
  join(fileURLToPath(new URL('.', import.meta.url)), ...parts);

// Maths, diagram and editor add-ons that peers load on demand. No workload uses them.
const ADD_ONS = [
  'katex',
  'mermaid',
  'stream-diffs',
  'vue-i18n',
  '@antv/infographic',
  '@terrastruct/d2',
];

// `import 'tailwind:some-package'` yields the Tailwind CSS that the package's class names need.
const tailwind: Plugin = {
  name: 'tailwind',
  setup(builder) {
    builder.onResolve({ filter: /^tailwind:/ }, ({ path }) => ({
      path: path.slice('tailwind:'.length),
      namespace: 'tailwind',
    }));
    builder.onLoad({ filter: /./, namespace: 'tailwind' }, async ({ path }) => {
      const { compile } = await import('tailwindcss');
      const read = (...parts: string[]): Promise<string> =>
        readFile(here('../node_modules', ...parts), 'utf8');
      const names = (await readdir(here('../node_modules', path, 'dist'))).filter((name) =>
        name.endsWith('.js'),
      );
      const sources = await Promise.all(names.map((name) => read(path, 'dist', name)));
      const compiler = await compile(await read('tailwindcss', 'index.css'));
      return { contents: compiler.build(sources.join(' ').split(/[\s"`]+/)), loader: 'css' };
    });
  },
};

export interface Bundle {
  files: Map<string, Uint8Array>;
  /** Bytes that must load before anything runs, after minifying and gzipping each file. */
  entryGzip: number;
}

/** A production bundle, kept in memory. */
export async function bundle(entry: string, { minify = true } = {}): Promise<Bundle> {
  const { outputFiles, metafile } = await build({
    entryPoints: { entry },
    outdir: here('dist'),
    write: false,
    bundle: true,
    minify,
    splitting: true,
    metafile: true,
    format: 'esm',
    target: 'es2022',
    legalComments: 'none',
    logLevel: 'error',
    conditions: ['production', 'module'],
    external: ADD_ONS,
    plugins: [tailwind],
    define: {
      'process.env.NODE_ENV': '"production"',
      __VUE_OPTIONS_API__: 'false',
      __VUE_PROD_DEVTOOLS__: 'false',
      __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'false',
    },
  });
  const files = new Map(outputFiles.map((file) => [basename(file.path), file.contents]));

  // "Entry" is all that must load before anything runs: the entry chunk, its static imports and its CSS.
  const imports = new Map(
    Object.entries(metafile.outputs).map(([path, output]) => [basename(path), output.imports]),
  );
  const eager = new Set(['entry.js', 'entry.css']);
  for (const name of eager) {
    for (const { kind, path } of imports.get(name) ?? [])
      if (kind === 'import-statement') eager.add(basename(path));
  }
  const entryGzip = [...files]
    .filter(([name]) => eager.has(name))
    .reduce((sum, [, bytes]) => sum + gzipSync(bytes, { level: 9 }).length, 0);
  return { files, entryGzip };
}
