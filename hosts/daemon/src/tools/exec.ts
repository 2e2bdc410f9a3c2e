import { spawn } from 'node:child_process';
import * as v from 'valibot';
import { clip, defineTool, type Tool, type ToolContext } from '#agent';
import { withoutKeys } from '../keys.js';
import {
  killLeftoversOnExit,
  killTree,
  ownGroup,
  thisSystem,
  type System,
} from './process-tree.js';

const usualSeconds = 120;
const mostSeconds = 3600;
/** Output is shown live up to the first length, and the command is killed at the second. */
const liveLength = 200_000;
const mostOutput = 16_000_000;
/** How long the pipes get to drain, in case a process that escaped still holds them open. */
const drainMs = 250;

interface Ending {
  readonly output: string;
  readonly problem: string | undefined;
}

function execute(
  command: string,
  cwd: string,
  seconds: number,
  { signal, print }: ToolContext,
  system: System,
): Promise<Ending> {
  const env = withoutKeys(process.env);
  const child = spawn(command, {
    ...ownGroup,
    shell: true,
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  // Nothing may go on running where the user can neither see nor stop it.
  killLeftoversOnExit(child, system);
  let output = '';
  let problem: string | undefined;
  let hasExited = false;

  function end(reason: string): void {
    if (problem || hasExited || !child.pid) return;
    problem = reason;
    killTree(child.pid, system);
  }
  const onAbort = (): void => end('It was stopped.');
  const timer = setTimeout(
    () => end(`It was killed at the time limit of ${seconds} s.`),
    seconds * 1000,
  );
  signal.addEventListener('abort', onAbort);

  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      const room = liveLength - output.length;
      if (room >= text.length) print(text);
      else if (room >= 0) print(`${text.slice(0, room)}\n[Further output is not shown live.]\n`);
      if (output.length < mostOutput) output += text;
      else end(`It was killed after printing ${mostOutput.toLocaleString('en')} characters.`);
    });
  }

  return new Promise<Ending>((resolve, reject) => {
    const finish = (): void => resolve({ output, problem });
    child.on('error', reject);
    child.on('close', finish);
    child.on('exit', (code, killedBy) => {
      hasExited = true;
      if (code !== 0)
        problem ??= code === null ? `It was ended by ${killedBy}.` : `Exit code ${code}.`;
      setTimeout(() => setImmediate(finish), drainMs).unref();
    });
  }).finally(() => {
    clearTimeout(timer);
    signal.removeEventListener('abort', onAbort);
    child.stdout.destroy();
    child.stderr.destroy();
  });
}

/** The system, and the shell that Node starts there, so that the model writes commands for them. */
function describeShell(platform: NodeJS.Platform): string {
  if (platform === 'win32') return 'The system is Windows and the shell is cmd.exe.';
  const name = { darwin: 'macOS', linux: 'Linux' }[platform as string] ?? platform;
  return `The system is ${name} and the shell is /bin/sh.`;
}

/** `exec`: a shell command in the workspace, after approval. */
export function execTool(cwd: string, system = thisSystem): Tool {
  const schema = v.object({
    command: v.pipe(v.string(), v.nonEmpty()),
    seconds: v.optional(
      v.pipe(
        v.number(),
        v.minValue(0.01),
        v.maxValue(mostSeconds),
        v.description(`The time limit. ${usualSeconds} by default.`),
      ),
    ),
  });
  return defineTool(schema, {
    name: 'exec',
    kind: 'execute',
    needsApproval: true,
    description:
      'Runs a shell command in the workspace, with no input. Background processes end with it. ' +
      describeShell(system.platform),
    command: { usage: '/exec COMMAND', toInput: (command) => ({ command }) },
    async run({ command, seconds = usualSeconds }, context) {
      const { output, problem } = await execute(command, cwd, seconds, context, system);
      if (!problem) return clip(output);
      context.emit({ type: 'tool.update', callId: context.callId, output: clip(output) });
      throw new Error(problem);
    },
  });
}
