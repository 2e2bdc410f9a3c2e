// Makes a write, and kills itself just before its Nth rename or removal.
import fs from 'node:fs/promises';
import { openDiskWorkspace } from '../index.js';

const { options, changes, step } = JSON.parse(process.argv[2]);
const workspace = await openDiskWorkspace(options);
let steps = 0;
for (const name of ['rename', 'rm']) {
  const original = fs[name];
  fs[name] = (...args) => {
    if (++steps === step) process.kill(process.pid, 'SIGKILL');
    return original(...args);
  };
}
await workspace.write(changes);
