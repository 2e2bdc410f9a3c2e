import type { Observable } from 'rxjs';
import { CommandError, type DirectoryChange } from '#core';
import { serveHost } from '#sources';
import {
  createHub,
  createRoster,
  demoModel,
  demoWelcome,
  providerModels,
  sampleProject,
  type ProviderModels,
} from '#agent';
import type { About, Service } from '../service.js';
import { openBrowserWorkspace } from '../workspace/index.js';
import { openBrowserStore } from '#hub';

const cures = {
  key: 'enter a valid key under Model',
  model: 'choose another in the model picker or under Model',
  address: 'check the address under Model, and that the server is running and allows this page',
  timeout: 'try again, or choose a faster model',
  context: 'start a new session',
};

export interface Running {
  readonly service: Service;
  readonly changes: Observable<DirectoryChange>;
  about(): About;
}

/** The same hub and agents as in the daemon, on the browser's storage. */
export async function startService(): Promise<Running> {
  const store = await openBrowserStore('liveturn-sessions');
  const workspace = await openBrowserWorkspace('liveturn-workspace', sampleProject);
  let chosen: { label: string; model: ProviderModels } | undefined;
  /** Every key that the user has given, since a file may still hold an earlier one. */
  const secrets: string[] = [];

  const roster = createRoster({
    store,
    workspace: 'browser',
    openPlace: () => ({ workspace }),
    // A browser cannot run commands, nor see where a redirect leads.
    welcome: demoWelcome({ missingTools: ['exec', 'fetch'], withCommands: true }),
    secrets,
    models: async () => chosen?.model.list() ?? [],
    model(name) {
      if (chosen) return chosen.model(name);
      if (!name || name === 'demo') return demoModel();
      throw new CommandError(
        'unsupported',
        `To use ${name}, choose a provider under Model. Or type /model default.`,
      );
    },
  });
  const hub = createHub({ store, createEngine: roster.createEngine });
  const about = (): About => ({ label: chosen?.label ?? 'Scripted demo', agents: roster.agents });

  const service: Service = {
    list: (query) => hub.list(query),
    create: (session) => hub.create(session),
    read: (id) => hub.read(id),
    remove: (id) => hub.remove(id),
    memory: roster.memory,
    async serve(sessionId, name) {
      const channel = new BroadcastChannel(name);
      const host = hub.open(sessionId);
      serveHost(host, channel);
      // A lock is the one thing that tells of a tab that has gone without a word.
      void navigator.locks.request(name, () => {
        host.close();
        channel.close();
      });
    },
    async useModel(choice) {
      chosen = choice && { label: choice.model, model: providerModels({ ...choice, cures }) };
      if (choice?.apiKey) secrets.push(choice.apiKey);
      roster.refreshModels();
      return about();
    },
  };
  return { service, changes: hub.changes, about };
}
