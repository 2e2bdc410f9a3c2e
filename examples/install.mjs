// The first step of each example's `npm start`. It installs the example's dependencies, with
// liveturn as a user gets it: from a tarball, which is packed afresh from the clone around it.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const run = (command, cwd) => execSync(command, { cwd, stdio: 'inherit' });

const rootInstaller = new URL('scripts/lib/install.mjs', root);
if (existsSync(rootInstaller)) {
  (await import(rootInstaller.href)).ensureInstalled();
  run('npm pack --silent', root);
} else if (!existsSync(new URL('liveturn-0.1.0.tgz', root))) {
  console.error(
    "This copy of the example is for reading. Start it in a clone of liveturn's repository.",
  );
  process.exit(1);
}
// Naming the tarball makes npm read it again, although its version is the same.
run('npm install --no-save --no-package-lock --no-audit --no-fund ../../liveturn-0.1.0.tgz');
