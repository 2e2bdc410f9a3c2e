import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describeError } from '#core';
import { sampleProject, type Place } from '#agent';
import type { Logger } from '../log.js';
import { isPublicAddress } from '../tools/addresses.js';
import { execTool } from '../tools/exec.js';
import { fetchTool } from '../tools/fetch.js';
import { openDiskWorkspace } from '../workspace/index.js';
import type { Settings } from './flags.js';

/** What a session stores as its workspace when that is the scratch project. Others store a path. */
export const demoWorkspace = 'demo';

function scratchProject(data: string): string {
  const root = path.join(data, 'demo-project');
  if (existsSync(root)) return root;
  mkdirSync(data, { recursive: true, mode: 0o700 });
  const draft = mkdtempSync(`${root}-`);
  for (const [name, content] of Object.entries(sampleProject)) {
    mkdirSync(path.dirname(path.join(draft, name)), { recursive: true });
    writeFileSync(path.join(draft, name), content);
  }
  renameSync(draft, root);
  return root;
}

/** A session whose folder has gone must still open, so that its history can be read. */
function unavailable(error: unknown): Place {
  const refuse = (): Promise<never> =>
    Promise.reject(
      new Error(`This session's workspace cannot be opened: ${describeError(error).message}`),
    );
  return { workspace: { list: refuse, read: refuse } };
}

/** Opens each workspace once, since its sessions must take turns at writing. */
export function createPlaces(
  { data, allowPrivateFetch }: Settings,
  log: Logger,
): (workspace: string) => Promise<Place> {
  const places = new Map<string, Promise<Place>>();

  async function open(name: string): Promise<Place> {
    const root = name === demoWorkspace ? scratchProject(data) : name;
    const workspace = await openDiskWorkspace({
      root,
      journalFolder: path.join(
        data,
        'journals',
        createHash('sha256').update(name).digest('hex').slice(0, 16),
      ),
      warn: (message) => log('warn', 'workspace.recovery', { message }),
    });
    const allowsAddress = (address: string): boolean =>
      allowPrivateFetch || isPublicAddress(address);
    return { workspace, tools: [execTool(root), fetchTool({ allowsAddress })] };
  }

  return (name) => {
    const place = places.get(name) ?? open(name);
    places.set(name, place);
    return place.catch((error: unknown) => {
      places.delete(name);
      return unavailable(error);
    });
  };
}
