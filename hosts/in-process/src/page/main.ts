import { mountWorkbench, type Backend } from '#workbench';
import type { ModelChoice } from '../service.js';
import { askForModel } from './model-dialog.js';
import { WorkerClient } from './worker-client.js';

async function connect(): Promise<Backend> {
  if (!isSecureContext) throw new Error('This page must be served over HTTPS, or from localhost.');
  const client = new WorkerClient(
    new Worker(new URL('../worker/main.ts', import.meta.url), { type: 'module' }),
  );
  await client.ready;
  let last: ModelChoice | undefined;
  return {
    sessions: client.sessions,
    agents: client.about.agents,
    get label() {
      return client.about.label;
    },
    memory: (agent, edit) => client.call('memory', agent, edit),
    async chooseModel() {
      const choice = await askForModel(last);
      if (!choice) return;
      client.about = await client.call('useModel', choice === 'demo' ? undefined : choice);
      last = choice === 'demo' ? undefined : { ...choice, apiKey: undefined };
    },
  };
}

void mountWorkbench({ connect });
