import { ensureBuilt } from './lib/build.mjs';
import { ensureInstalled } from './lib/install.mjs';

ensureInstalled();
ensureBuilt();
// In this process, so that a signal reaches the daemon itself.
await import(new URL('../dist/hosts/daemon/src/bin.js', import.meta.url).href);
