import { fileURLToPath } from 'node:url';

export const agentCommand = (flags = '') =>
  `"${process.execPath}" "${fileURLToPath(new URL('./agent.mjs', import.meta.url))}" ${flags}`;
