import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';

/** Each process's id and its parent's. */
function processTable(): number[][] {
  if (process.platform !== 'linux') {
    const table = execFileSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' });
    return table.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  }
  // Slim containers have no ps.
  return readdirSync('/proc').flatMap((name) => {
    if (!/^\d+$/.test(name)) return [];
    try {
      const [, parent] = readFileSync(`/proc/${name}/stat`, 'utf8')
        .replace(/^.*\) /s, '')
        .split(' ');
      return [[Number(name), Number(parent)]];
    } catch {
      // It ended while we were looking.
      return [];
    }
  });
}

function descendantsOf(root: number): Set<number> {
  const table = processTable();
  const found = new Set([root]);
  for (const ancestor of found) {
    for (const [pid, parent] of table) if (pid && parent === ancestor) found.add(pid);
  }
  return found;
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** Spawn with this, so that the child leads a process group that can be killed as one. */
export const ownGroup = { detached: process.platform !== 'win32', windowsHide: true };

/** Kills what is left of a child's process group after the child itself has ended. */
export function killGroup(pid: number): void {
  if (ownGroup.detached) kill(-pid);
}

/** Kills a running child, its group, and descendants that have moved to groups of their own. */
export function killTree(pid: number): void {
  if (!ownGroup.detached) return void spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  for (const member of descendantsOf(pid)) {
    killGroup(member);
    kill(member);
  }
}
