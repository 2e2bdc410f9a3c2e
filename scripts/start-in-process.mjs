// npm run start:in-process [-- --port N]. The server only hands out the static files of the page.
import { parseArgs } from 'node:util';
import { ensureBuilt } from './lib/build.mjs';
import { ensureInstalled } from './lib/install.mjs';
import { root } from './lib/project.mjs';

const { values } = parseArgs({
  options: { port: { type: 'string', default: '4681' } },
  strict: false,
});
ensureInstalled();
ensureBuilt();
const { preview } = await import('vite');
const server = await preview({
  root,
  build: { outDir: 'dist/in-process' },
  preview: { host: '127.0.0.1', port: Number(values.port) },
  logLevel: 'error',
});
console.log(server.resolvedUrls?.local[0]);
