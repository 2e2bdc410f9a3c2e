import { readFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { expect } from 'chai';
import { root } from '../../scripts/lib/project.mjs';
import { launchBrowser } from '../support/browser.js';
import { modelFlags, startDaemon } from '../support/daemon-process.js';
import { startModelServer } from '../support/model-server.js';
import { until } from '../support/until.js';
import { openWorkbench, runEnds, type } from '../support/workbench-page.js';

const read = (name: string) => readFileSync(path.join(root, '../shared/streams', name));
const recordings = JSON.parse(String(read('index.json')));
const closing = 'That was the recording.';

for (const [protocol, provider] of [
  ['anthropic', 'anthropic'],
  ['openai-chat', 'openai'],
]) {
  describe(`${protocol} recordings, served through --base-url`, () => {
    let browser, model, daemon, client, page, errors;
    before(async () => {
      [browser, model] = await Promise.all([launchBrowser(), startModelServer()]);
      model.checksSignatures = false;
      daemon = await startDaemon(modelFlags(model.baseUrl, provider));
      client = daemon.connect();
      ({ page, errors } = await openWorkbench(browser, daemon.address));
      await type(page, '/verbose on');
    });
    after(() => (client.close(), model.close(), Promise.all([browser.close(), daemon.stop()])));

    for (const { file, expected } of recordings.filter((entry) => entry.protocol === protocol)) {
      it(`shows ${file}`, async () => {
        const { text, thinking, tools, error } = JSON.parse(String(read(expected)));
        model.replies = [{ raw: read(file) }, { text: closing }];
        await type(page, '/new');
        await until(async () => (await page.getByRole('article').count()) === 0);
        await type(page, file);
        const { id } = await until(async () =>
          (await client.list()).find(({ title }) => title === file),
        );
        const reply = await until(async () => (await client.read(id)).messages[1]);
        await until(async () => (await page.getByRole('article').count()) === 2);
        await runEnds(page);

        const [prose, thought] = await page.locator('stream-message').evaluateAll((found) =>
          [false, true].map((inStrip) =>
            found
              .filter(
                (element) =>
                  (element.getRootNode().host.localName === 'thinking-strip') === inStrip,
              )
              .map((element) => element.text)
              .join(''),
          ),
        );
        // Parts that are only white space get no element.
        const squeezed = (value) => value.replace(/\s+/g, '');
        expect(squeezed(thought)).to.equal(squeezed(thinking));
        // The tools of a reply that was cut short or refused do not run, so nothing follows it.
        const goesOn = tools.length && !error && !/length|refusal/.test(reply.finishReason);
        expect(squeezed(prose)).to.equal(squeezed(text + (goesOn ? closing : '')));
        const calls = reply.parts.filter((part) => part.type === 'tool');
        expect(
          calls
            .filter((call) => !call.providerExecuted)
            .map(({ name, input }) => ({ name, input })),
        ).to.deep.equal(tools);
        expect(await page.locator('tool-row').count()).to.equal(calls.length);
        expect(reply.outcome).to.equal(error ? 'failed' : 'done');
        if (error) await page.getByText(reply.error.message.slice(0, 40)).first().waitFor();
        expect(errors).to.deep.equal([]);
      });
    }
  });
}
