// What the tests of the released commit share with the script that made their fixtures.
// All of them reach the product only as users do: by its exports, its bin and its built pages.
import { expect } from 'chai';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { root } from '../../../scripts/lib/project.mjs';
import { spawnDaemon } from '../../support/built-cli.js';
import { serveOnLoopback } from '../../support/loopback.js';
import { until } from '../../support/until.js';
import { type } from '../../support/workbench-page.js';

export const fixturePath = (name = '') =>
  path.join(root, 'test/ci/released/fixtures/cc690ce', name);
export const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
export const fixture = (name) => readJson(fixturePath(name));

export const binOf = (checkout = root) =>
  path.join(checkout, readJson(path.join(checkout, 'package.json')).bin.liveturn);

export async function daemonFor(test, flags = [], options = {}) {
  const daemon = await spawnDaemon(flags, { cli: binOf(), ...options });
  test.after(() => daemon.stop());
  return daemon;
}

/** Objects may have gained fields. All else must be as it was, the lengths of lists too. */
export const expectIncludes = (actual, released) =>
  expect(cutTo(actual, released)).to.deep.equal(released);

function cutTo(actual, shape) {
  if (!actual || !shape || typeof actual !== 'object' || typeof shape !== 'object') return actual;
  if (Array.isArray(actual)) return actual.map((item, index) => cutTo(item, shape[index]));
  return Object.fromEntries(Object.keys(shape).map((key) => [key, cutTo(actual[key], shape[key])]));
}

/** Does something that starts or ends a run, and gives the reply once it has ended. */
export async function replyAfter(session, action) {
  await until(() => session.state.connection === 'online' && session.state.conversation.cursor);
  const last = () => session.state.conversation.messages.at(-1);
  const before = last()?.id;
  await action();
  return until(() => last()?.id !== before && last()?.outcome && last());
}

export const replyTo = (session, prompt) => replyAfter(session, () => session.send(prompt));
export const nextAsk = (session) => until(() => session.state.conversation.asks[0]);

/** Serves a folder, and a page with nothing in it at /blank. */
export function serveFolder(folder) {
  const types = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
  return serveOnLoopback(async ({ url }, response) => {
    if (url === '/blank')
      return response.writeHead(200, { 'content-type': 'text/html' }).end('<!doctype html>');
    const name = new URL(url, 'http://page').pathname.replace(/\/$/, '/index.html');
    const file = await readFile(path.join(folder, name)).catch(() => undefined);
    response
      .writeHead(file ? 200 : 404, { 'content-type': types[path.extname(name)] ?? 'text/plain' })
      .end(file);
  });
}

/** The JSON export of the session that a workbench shows. */
export async function exportFrom(page) {
  const [download] = await Promise.all([page.waitForEvent('download'), type(page, '/export json')]);
  return readJson(await download.path());
}

const namesIn = (items = []) => items.map(({ name }) => name);

/** What a custom-elements.json promises, by tag. */
export function elementsIn({ modules }) {
  const elements = modules.flatMap(({ declarations }) => declarations).filter((d) => d.tagName);
  return Object.fromEntries(
    elements.map(({ tagName, members = [], attributes, events, slots, ...css }) => [
      tagName,
      {
        properties: namesIn(members.filter((m) => m.kind === 'field' && !m.static)),
        methods: namesIn(members.filter((m) => m.kind === 'method' && !m.static)),
        statics: namesIn(members.filter((m) => m.static)),
        attributes: namesIn(attributes),
        events: namesIn(events),
        slots: namesIn(slots),
        parts: namesIn(css.cssParts),
        states: namesIn(css.cssStates),
        tokens: namesIn(css.cssProperties),
      },
    ]),
  );
}

export const flagsIn = (help) => [...new Set(help.match(/(?<=\s)--?[a-z][\w-]*/g))];
