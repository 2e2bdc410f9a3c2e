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
  type Model,
} from '#agent';
import type { About, Service } from '../service.js';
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
  let chosen: { label: string; model(name?: string): Model } | undefined;

  const roster = createRoster({
    store,
    workspace: 'browser',
    openPlace: () => ({ workspace }),
    // A browser cannot run commands, nor see where a redirect leads.
    welcome: demoWelcome({ missingTools: ['exec', 'fetch'], withCommands: true }),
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
      chosen = choice && { label: choice.model, model: providerModels(choice) };
      return about();
    },
  };
  return { service, changes: hub.changes, about };
}
