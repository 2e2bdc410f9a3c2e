import { build } from 'esbuild';

/** `page.ts` as a script that defines `kit`. */
export async function pageScript() {
  const { outputFiles } = await build({
    entryPoints: ['packages/react/src/testing/page.ts'],
    bundle: true,
    write: false,
    globalName: 'kit',
    tsconfig: 'tsconfig.tests.json',
    // The test's compiler wraps named functions in this, also those that are sent to the page.
    footer: { js: 'globalThis.__name = (value) => value;' },
  });
  return outputFiles[0]!.text;
}
