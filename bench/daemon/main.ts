// npm run bench -- daemon [load|stalls|memory]…   Memory takes ten minutes, so it runs only by name.
import { ensureBuilt } from '../../scripts/lib/build.mjs';
import { load } from './load.js';
import { memory } from './memory.js';
import { startGenerator } from './processes.js';
import { stalls } from './stalls.js';

const parts = new Map(Object.entries({ load, stalls, memory }));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : ['load', 'stalls'];

ensureBuilt();
const generator = await startGenerator();
for (const name of chosen) {
  const part = parts.get(name);
  if (!part)
    throw new Error(`There is no part "${name}". Choose from: ${[...parts.keys()].join(', ')}.`);
  await part(generator);
}
generator.stop();
