// npm run bench [-- NAME [ARGS…]] runs bench/NAME/main.ts, or every benchmark.
import { ensureBrowser } from './lib/browser.mjs';
import { ensureInstalled } from './lib/install.mjs';
import { filesUnder, runTool } from './lib/project.mjs';

const [chosen, ...args] = process.argv.slice(2);
const names = filesUnder('bench').flatMap(
  (file) => /^bench\/([^/]+)\/main\.ts$/.exec(file)?.[1] ?? [],
);
if (chosen && !names.includes(chosen)) {
  console.error(`There is no benchmark named ${chosen}. Choose from: ${names.join(', ')}.`);
  process.exit(1);
}

ensureInstalled();
ensureInstalled('bench');
const env = { ...process.env, CHROME_PATH: await ensureBrowser() };
for (const name of chosen ? [chosen] : names) {
  runTool('tsx', [`bench/${name}/main.ts`, ...args], { env });
}
