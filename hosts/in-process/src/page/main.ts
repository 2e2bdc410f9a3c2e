// The in-process page: the workbench, on a worker that all of its tabs share.
import { CommandError, type Command, type Host } from '#core';
import { mountWorkbench, type Backend } from '#workbench';
import { askForModel } from './model-dialog.js';
import { WorkerClient } from './worker-client.js';

/** A shared worker outlives any one tab. Without those, a tab's own worker serves the others. */
function startWorker(): Worker | SharedWorker {
  return typeof SharedWorker === 'function'
    ? new SharedWorker(new URL('../worker/main.ts', import.meta.url), { type: 'module' })
    : new Worker(new URL('../worker/main.ts', import.meta.url), { type: 'module' });
}

/** A browser may clear what a site stores unless it agrees to keep it, and only a page can ask. */
async function storageWarning(): Promise<string | undefined> {
  if (await navigator.storage?.persist?.().catch(() => false)) return undefined;
  return 'This browser may clear these chats if space runs short. Export any that you need to keep.';
}

const callsModel = (command: Command): boolean =>
  command.type === 'loop.control'
    ? command.action === 'resume'
    : /^(send|regenerate|resume|queue\.resume|loop\.start)$/.test(command.type);

async function connect(): Promise<Backend> {
  if (!isSecureContext) throw new Error('This page must be served over HTTPS, or from localhost.');
  const client = new WorkerClient(startWorker());
  await client.ready;

  let choosing: Promise<void> | undefined;
  function chooseModel(): Promise<void> {
    choosing ??= askForModel(client.about)
      .then(async (choice) => {
        if (choice)
          client.about = await client.call('useModel', choice === 'demo' ? undefined : choice);
      })
      .finally(() => (choosing = undefined));
    return choosing;
  }

  /** A command that would call the model waits for its key, and is refused if none is given. */
  function askingForKey(host: Host): Host {
    const send = host.dispatch.bind(host);
    const needsKey = (command: Command): boolean =>
      client.about.key === 'gone' && callsModel(command);
    return Object.assign(host, {
      async dispatch(command: Command) {
        if (needsKey(command)) await chooseModel();
        if (needsKey(command)) throw new CommandError('no-key', 'The model needs its key.');
        return send(command);
      },
    });
  }

  return {
    sessions: { ...client.sessions, open: (id) => askingForKey(client.sessions.open(id)) },
    agents: client.about.agents,
    get label() {
      return client.about.label;
    },
    warning: storageWarning(),
    memory: (agent, edit) => client.call('memory', agent, edit),
    chooseModel,
  };
}

void mountWorkbench({ connect });
