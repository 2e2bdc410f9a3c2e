import type { Observable } from 'rxjs';
import type { DirectoryChange } from '#core';
import { serveHost } from '#sources';
import { createHub, createRoster, demoWelcome, sampleProject } from '#agent';
import type { About, Service } from '../service.js';
import { ChosenModel } from './chosen-model.js';
import { openBrowserWorkspace } from '../workspace/index.js';
import { openBrowserStore } from '#hub';

export interface Running {
  readonly service: Service;
  readonly changes: Observable<DirectoryChange>;
  about(): About;
}

/** The same hub and agents as in the daemon, on the browser's storage. */
export async function startService(): Promise<Running> {
  const store = await openBrowserStore('liveturn-sessions');
  const workspace = await openBrowserWorkspace('liveturn-workspace', sampleProject);
  const chosen = await ChosenModel.load();

  const roster = createRoster({
    store,
    workspace: 'browser',
    openPlace: () => ({ workspace }),
    get welcome() {
      if (chosen.about.choice) return undefined;
      // A browser cannot run commands, nor see where a redirect leads.
      return demoWelcome({ missingTools: ['exec', 'fetch'], withCommands: true });
    },
    secrets: chosen.secrets,
    models: () => chosen.list(),
    model: (name) => chosen.named(name),
    beforeRun({ messages }) {
      chosen.requireReadyFor(messages);
      return [];
    },
  });
  const hub = createHub({ store, createEngine: roster.createEngine });
  const about = (): About => ({ ...chosen.about, agents: roster.agents });

  const service: Service = {
    list: (query) => hub.list(query),
    create: (session) => hub.create(session),
    read: (id) => hub.read(id),
    remove: (id) => hub.remove(id),
    memory: roster.memory,
    async serve(sessionId, name, options) {
      const channel = new BroadcastChannel(name);
      const host = hub.open(sessionId, undefined, undefined, options);
      serveHost(host, channel);
      // A lock is the one thing that tells of a tab that has gone without a word.
      void navigator.locks.request(name, () => {
        host.close();
        channel.close();
      });
    },
    async useModel(choice) {
      await chosen.choose(choice);
      roster.refreshModels();
      return about();
    },
  };
  return { service, changes: hub.changes, about };
}
