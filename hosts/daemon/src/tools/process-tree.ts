/** Ends a child process together with all that it started. */
import { execFileSync, spawnSync, type ChildProcess } from 'node:child_process';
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

/** The operating system, as far as ending processes goes. */
export interface System {
  readonly platform: NodeJS.Platform;
  /** Runs a program to its end, and gives what it printed. It never throws. */
  run(program: string, args: readonly string[]): string;
}

// Synchronous, because a daemon that is shutting down does not wait.
export const thisSystem: System = {
  platform: process.platform,
  run: (program, args) =>
    spawnSync(program, args, { encoding: 'utf8', windowsHide: true, timeout: 10_000 }).stdout ?? '',
};

/** Kills a running child, its group, and descendants that have moved to groups of their own. */
export function killTree(pid: number, { platform, run } = thisSystem): void {
  if (platform === 'win32') return void run('taskkill', ['/pid', String(pid), '/t', '/f']);
  for (const member of descendantsOf(pid)) {
    kill(-member);
    kill(member);
  }
}

/** A child is at work a moment before its start can be noted here. */
const startSlackMs = 1000;

/** When a child that has just been spawned exits, kills what it left running in the background. */
export function killLeftoversOnExit(child: ChildProcess, system = thisSystem): void {
  const { pid } = child;
  if (!pid) return;
  const from = Date.now() - startSlackMs;
  child.on('exit', () => {
    if (system.platform !== 'win32') return kill(-pid);
    for (const orphan of windowsOrphans(pid, from, Date.now(), system)) killTree(orphan, system);
  });
}

/**
 * Windows has no process groups, but a process keeps the id of a parent that has ended. Ids are
 * used again, so only a process that started while that parent lived is its child.
 */
function windowsOrphans(parent: number, from: number, to: number, { run }: System): number[] {
  const query =
    `Get-CimInstance Win32_Process -Filter 'ParentProcessId=${parent}' | ForEach-Object ` +
    `{ '{0} {1}' -f $_.ProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() }`;
  const table = run('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', query]);
  return [...table.matchAll(/^(\d+) (\d+)/gm)]
    .filter(([, , startedAt]) => Number(startedAt) >= from && Number(startedAt) <= to)
    .map(([, pid]) => Number(pid));
}
