// Remakes the fixtures of Claude Code, Codex and pi. Each real program runs against a scripted model,
// and what it prints is kept. They call home by default, so this runs only where there is no network:
//   npm install --prefix PROGRAMS, with a copy of the package.json beside this file; then, from the root,
//   unshare --net sh -c 'ip link set lo up && npx tsx test/ci/frameworks/coding-agents/record.ts PROGRAMS [NAME…]'
import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { temporaryFolder } from '../../../support/loopback.js';
import { errorReply, startModelServer } from '../../../support/model-server.js';
import { startScriptedModel } from '../../acp/scripted-model.js';

const addresses = Object.values(os.networkInterfaces()).flat();
if (addresses.some((address) => !address?.internal))
  throw new Error('Run this in a network namespace that has only loopback.');

const [programs, ...names] = process.argv.slice(2);

/** Runs a program with a home of its own, which holds `files`, and gives what it printed. */
async function run(program: string, args: string[], files = {}, env = {}) {
  const home = temporaryFolder();
  const cwd = path.join(home, 'project');
  for (const [file, content] of Object.entries({ ...files, 'project/hello.txt': 'hello\n' })) {
    mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
    writeFileSync(path.join(home, file), content as string);
  }
  const { stdout } = spawn(path.join(programs, 'node_modules', program), args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: home, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: 120_000,
  });
  // Claude Code also names a folder after the path, with dashes for the slashes.
  const paths = new RegExp(home.replaceAll('/', '[/-]'), 'g');
  return (await text(stdout)).replace(paths, '/home/user');
}

const answer = { text: 'It says hello.' };
const refusal = errorReply(400, 'No such model.');
const overload = errorReply(529, 'Overloaded');
const work = (read, shell: string) => [
  { thinking: 'The file knows.', text: 'Let me look.', calls: [read] },
  { calls: [{ name: shell, input: { command: 'ls missing' } }] },
  answer,
];

async function claudeCode() {
  async function record(replies, ...flags: string[]) {
    const model = await startModelServer(...replies);
    model.otherwise = () => replies.at(-1);
    // The scripted server refuses the beta features that Claude Code uses with newer models.
    const args = ['-p', 'Read hello.txt', '--model', 'claude-haiku-4-5', '--verbose'];
    args.push('--output-format', 'stream-json', ...flags);
    return run('@anthropic-ai/claude-code-linux-x64/claude', args, undefined, {
      ANTHROPIC_BASE_URL: new URL(model.baseUrl).origin,
      ANTHROPIC_API_KEY: 'scripted',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    });
  }
  const read = { name: 'Read', input: { file_path: 'hello.txt' } };
  const task = { description: 'Read it', prompt: 'Read hello.txt', run_in_background: false };
  const delegate = [{ calls: [{ name: 'Agent', input: task }] }, { calls: [read] }];
  const write = { name: 'Write', input: { file_path: 'new.txt', content: 'new' } };
  return {
    work: await record(work(read, 'Bash')),
    'work in deltas': await record(work(read, 'Bash'), '--include-partial-messages'),
    'work as one array': await record(work(read, 'Bash'), '--output-format', 'json'),
    'sub-agent': await record([...delegate, { text: 'Found it.' }, answer]),
    'sub-agent in the background': await record([
      { calls: [{ name: 'Agent', input: { ...task, run_in_background: true } }] },
      { text: 'Waiting.' },
      { text: 'Waiting.', gapMs: 500 },
      answer,
    ]),
    denied: await record([{ calls: [write] }, answer], '--permission-mode', 'default'),
    'out of turns': await record(work(read, 'Bash'), '--max-turns', '1'),
    retried: await record([overload, answer], '--include-partial-messages'),
    refused: await record([refusal]),
  };
}

async function codex() {
  async function record(replies, route = 'v1') {
    const model = await startScriptedModel();
    model.replies.push(...replies);
    const settings = `
      model = "gpt-5.5"
      model_provider = "scripted"
      analytics.enabled = false
      tools.update_plan.enabled = true
      model_providers.scripted = { name = "Scripted", base_url = "${model.url}/${route}", wire_api = "responses", stream_max_retries = 1 }`;
    const flags = ['--json', '--skip-git-repo-check', '--sandbox', 'workspace-write'];
    const args = ['exec', ...flags, 'Read hello.txt'];
    return run('.bin/codex', args, { '.codex/config.toml': settings });
  }
  const patch = '*** Begin Patch\n*** Update File: hello.txt\n@@\n-hello\n+goodbye\n*** End Patch';
  return {
    work: await record([
      { call: ['update_plan', { plan: [{ step: 'Read it', status: 'in_progress' }] }] },
      { call: ['exec_command', { cmd: 'cat hello.txt' }] },
      { call: ['exec_command', { cmd: 'ls missing' }] },
      { call: ['apply_patch', patch] },
      answer,
    ]),
    refused: await record([], 'missing'),
  };
}

async function pi() {
  async function record(replies) {
    const model = await startModelServer(...replies);
    model.otherwise = () => replies.at(-1);
    const scripted = {
      baseUrl: model.baseUrl,
      api: 'openai-completions',
      apiKey: 'scripted',
      models: [{ id: 'test-model', reasoning: true }],
    };
    const flags = ['--mode', 'json', '--model', 'scripted/test-model', '--system-prompt', 'Help.'];
    const args = [...flags, 'Read hello.txt'];
    const files = { '.pi/agent/models.json': JSON.stringify({ providers: { scripted } }) };
    return run('.bin/pi', args, files, { PI_OFFLINE: '1', PI_TELEMETRY: '0' });
  }
  return {
    work: await record(work({ name: 'read', input: { path: 'hello.txt' } }, 'bash')),
    retried: await record([overload, answer]),
    'retried in vain': await record([overload]),
    refused: await record([refusal]),
  };
}

for (const [name, record] of Object.entries({ 'claude-code': claudeCode, codex, pi })) {
  if (names.length > 0 && !names.includes(name)) continue;
  const file = `packages/protocols/src/formats/${name}/recordings.json.gz`;
  writeFileSync(file, gzipSync(JSON.stringify(await record())));
}
process.exit(0);
