import { expect } from 'chai';
import { text } from 'node:stream/consumers';
import { it } from 'node:test';
import { serveOnLoopback } from '../../../../test/support/loopback.js';
import { httpArchive } from './index.js';

it('httpArchive calls four routes, and takes only a missing chat for no failure', async (t) => {
  const heard: string[] = [];
  let status = 200;
  const site = await serveOnLoopback(async (request, response) => {
    heard.push(`${request.method} ${request.url} ${await text(request)}`.trim());
    response.writeHead(status).end('[]');
  });
  t.after(site.close);
  const archive = httpArchive(`${site.url}/chats?team=7`);
  const calls = [
    () => archive.list({ search: 'a&b', limit: 5, offset: 10 }),
    () => archive.load('a/b'),
    () => archive.save('c', { version: 1, messages: [] }),
    () => archive.remove('c'),
  ];
  for (const call of calls) await call();
  expect(heard).to.deep.equal([
    'GET /chats?team=7&search=a%26b&limit=5&offset=10',
    'GET /chats/a%2Fb?team=7',
    'PUT /chats/c?team=7 {"version":1,"messages":[]}',
    'DELETE /chats/c?team=7',
  ]);
  const outcomes = () =>
    Promise.all(calls.map((call) => call().catch(({ message }) => /\d+ to \w+/.exec(message)![0])));
  status = 404;
  expect(await outcomes()).to.deep.equal(['404 to GET', undefined, '404 to PUT', undefined]);
  status = 500;
  expect(await outcomes()).to.deep.equal([
    '500 to GET',
    '500 to GET',
    '500 to PUT',
    '500 to DELETE',
  ]);
});
