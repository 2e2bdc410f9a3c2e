// What a user does with each real agent. real-agents.test.ts runs this with the network cut off.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, describe, it } from 'node:test';
import { expect } from 'chai';
import { launchBrowser } from '../../support/browser.js';
import { startDaemon } from '../../support/daemon-process.js';
import { temporaryFolder } from '../../support/loopback.js';
import { until } from '../../support/until.js';
import {
  button,
  composerOf,
  openWorkbench,
  runEnds,
  sees,
  type,
} from '../../support/workbench-page.js';
import { key, startScriptedModel, type Reply } from './scripted-model.js';

if (Object.keys(os.networkInterfaces()).join() !== 'lo')
  throw new Error('Run this through real-agents.test.ts, which leaves no network but loopback.');

const browser = await launchBrowser();
after(() => browser.close());

const geminiSettings = JSON.stringify({
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
});

const gemini =
  (apiKey: string | null = key) =>
  (url: string) => ({
    file: ['.gemini/settings.json', geminiSettings],
    command: `METADATA_SERVER_DETECTION=none ${apiKey ? `GOOGLE_GEMINI_BASE_URL=${url} GEMINI_API_KEY=${apiKey}` : ''} "${process.env.GEMINI}" --acp`,
  });

const codexSettings = (url: string) => `
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
tools.update_plan.enabled = true
model_providers.scripted = { name = "Scripted", base_url = "${url}/v1", wire_api = "responses" }
`;

const codex =
  (hasProvider = true) =>
  (url: string) => ({
    file: [
      '.codex/config.toml',
      (hasProvider ? 'model_provider = "scripted"' : '') + codexSettings(url),
    ],
    command: `"${process.env.CODEX}"`,
  });

/** The daemon, the agent with a home of its own and nothing else of this machine's, and the page. */
async function open(test, agent) {
  const model = await startScriptedModel();
  const { file, command } = agent(model.url);
  const home = temporaryFolder();
  mkdirSync(path.dirname(path.join(home, file[0])));
  writeFileSync(path.join(home, file[0]), file[1]);
  let daemon = await startDaemon(['--acp', `env -i PATH="$PATH" HOME="${home}" ${command}`]);
  const greeting = path.join(daemon.workspace, 'hello.txt');
  writeFileSync(greeting, 'hello\n');
  const { page, context, errors } = await openWorkbench(browser, daemon.address);
  page.setDefaultTimeout(60_000);
  test.after(async () => {
    await context.close();
    await daemon.stop();
    model.close();
    expect(errors).to.deep.equal([]);
  });
  const picker = (name: string) => page.getByRole('combobox', { name, exact: true });
  return {
    page,
    model,
    greeting: () => readFileSync(greeting, 'utf8'),
    touch: (name: string) => writeFileSync(path.join(daemon.workspace, name), ''),
    chosen: (name: string) =>
      picker(name)
        .locator('option:checked')
        .innerText()
        .then((text) => text.trim()),
    async choose(name: string, label: string) {
      await picker(name).selectOption({ label });
      await picker(name).and(page.locator('[aria-busy=false]')).waitFor();
    },
    async say(text: string, ...replies: Reply[]) {
      model.replies.push(...replies);
      await type(page, text);
    },
    async ends(text: string | RegExp) {
      await sees(page, text);
      await runEnds(page);
    },
    async restart() {
      await daemon.stop();
      daemon = await daemon.again();
      await page.reload();
    },
  };
}

async function stopsAndRestarts({ page, model, say, ends, restart }) {
  await say('Go on for ever', { text: 'This never ends.\n\n', hang: true });
  await sees(page, 'This never ends.');
  await button(page, 'Stop').click();
  await until(() => !model.requests.at(-1).isOpen, 'the request to be dropped');
  await restart();
  await say('Are you there?', { text: 'Still here.' });
  await ends('Still here.');
  expect(JSON.stringify(model.requests.at(-1).body)).to.include('Count to two');
}

describe('Gemini CLI', () => {
  it('offers its models, modes and commands, works, stops, and keeps its choices', async (test) => {
    const user = await open(test, gemini());
    const { page, model, say, ends, choose, chosen } = user;
    expect([await chosen('Model'), await chosen('Mode')]).to.deep.equal(['Auto', 'Default']);
    await choose('Model', 'gemini-2.5-pro');

    await choose('Mode', 'YOLO');
    await sees(page, 'untrusted folder');
    expect(await chosen('Mode')).to.equal('Default');

    await say(
      'Count to two',
      { call: ['run_shell_command', { command: 'seq -f line%g 2; touch counted' }] },
      { call: ['write_file', { file_path: 'hello.txt', content: 'goodbye\n' }] },
      { text: 'Both are done.' },
    );
    await button(page, 'Allow').click();
    await sees(page, 'Writing to hello.txt');
    await button(page, 'Allow').click();
    await ends('Both are done.');
    expect([user.greeting(), model.requests[0].model]).to.deep.equal([
      'goodbye\n',
      'gemini-2.5-pro',
    ]);
    await page.getByRole('button', { name: /seq -f/ }).click();
    await sees(page, 'line2');
    await sees(page, '360K in · 90 out');
    await sees(page.getByRole('meter'), '11%');

    await composerOf(page).fill('/abo');
    await sees(page, 'Show version and environment info');
    await say('/about');
    await ends('Version: 0.72.0');

    await choose('Mode', 'Plan');
    await stopsAndRestarts(user);
    const { model: used, body } = model.requests.at(-1)!;
    expect([used, await chosen('Mode')]).to.deep.equal(['gemini-2.5-pro', 'Plan']);
    expect(JSON.stringify(body.tools)).to.include('exit_plan_mode');
    expect(await page.getByText('MODE_UPDATE').count()).to.equal(0);
  });

  for (const [what, apiKey, cause] of [
    ['no key', null, 'API key is missing'],
    ['a wrong key', 'a-mistyped-key', 'API key not valid'],
  ]) {
    it(`says how to log in, given ${what}`, async (test) => {
      const { say, ends } = await open(test, gemini(apiKey));
      await say('Hello');
      await ends(new RegExp(`Gemini CLI needs you to log in.*${cause}.*GEMINI_API_KEY`));
    });
  }
});

describe('Codex', () => {
  it('offers its options and commands, shows plans and output, and keeps its choices', async (test) => {
    const user = await open(test, codex());
    const { page, model, say, ends, choose, chosen } = user;
    await choose('Model', '5.5');
    await choose('Mode', 'Read-only');
    await button(page, 'More settings').click();
    await choose('Reasoning effort', 'High');
    await page.keyboard.press('Escape');

    // The command waits for a file, so that its output is seen while it runs. It prints in a loop,
    // because Codex does not pass on what a command prints in its first moments.
    const cmd = 'until [ -e enough ]; do seq -f line%g 2; sleep 0.5; done; exit 3';
    const patch =
      '*** Begin Patch\n*** Update File: hello.txt\n@@\n-hello\n+goodbye\n*** End Patch';
    const escalated = { sandbox_permissions: 'require_escalated', justification: 'May I count?' };
    await say(
      'Count to two',
      { call: ['update_plan', { plan: [{ step: 'Count aloud', status: 'in_progress' }] }] },
      { call: ['exec_command', { cmd, yield_time_ms: 30_000, ...escalated }] },
      { call: ['apply_patch', patch] },
      { text: 'Both are done.' },
    );
    await sees(page, 'Count aloud');
    await button(page, 'Yes, proceed').click();
    await sees(page, 'line2');
    user.touch('enough');
    await sees(page, 'Exit code 3');
    await button(page, 'Yes, proceed').click();
    await ends('Both are done.');
    expect(user.greeting()).to.equal('goodbye\n');
    await sees(page, '480K in · 120 out');
    await sees(page.getByRole('meter'), '46%');

    await stopsAndRestarts(user);
    const { model: used, body } = model.requests.at(-1)!;
    expect([used, body.reasoning.effort]).to.deep.equal(['gpt-5.5', 'high']);
    expect(await chosen('Mode')).to.equal('Read-only');
    await say('/status');
    await ends(/Sandbox: read-only/);
    await say('/plan');
    await ends('Collaboration mode: Plan.');
  });

  it('says how to log in', async (test) => {
    const { say, ends } = await open(test, codex(false));
    await say('Hello');
    await ends(/Codex needs you to log in.*codex login/);
  });
});
