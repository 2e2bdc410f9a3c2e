import { describe, it } from 'node:test';
import path from 'node:path';
import { expect } from 'chai';
import { parseServers } from './config.js';
import { parametersOf, toolName } from './tools.js';

const workspace = path.resolve('/project');
const env = { GITHUB_PAT: 'ghp_0123456789abcdef', LIVETURN_TOKEN: 'the-daemons-own-token' };
const parse = (mcpServers) => parseServers({ mcpServers }, { env, workspace });
const one = (server) => parse({ a: server })[0];

describe('the mcpServers file', () => {
  it('is read in the dialects of other clients', () => {
    const args = ['--port', 8080, '${workspaceFolder}', '${MODE:-fast}'];
    expect(
      one({
        command: 'npx',
        args,
        env: { T: '${env:GITHUB_PAT}', DEBUG: true },
        cwd: 'sub',
        icon: 1,
      }).endpoint,
    ).to.deep.equal({
      command: 'npx',
      args: ['--port', '8080', workspace, 'fast'],
      env: { T: env.GITHUB_PAT, DEBUG: 'true' },
      cwd: path.join(workspace, 'sub'),
    });
    const url = 'http://127.0.0.1:1/mcp';
    for (const server of [{ url }, { serverUrl: url }, { type: 'Streamable-HTTP', url, env: null }])
      expect(one(server).endpoint).to.deep.equal({ url: new URL(url), headers: {}, isSse: false });
    expect(one({ type: 'sse', url }).endpoint).to.include({ isSse: true });
    expect([30, 30_000].map((timeout) => one({ url, timeout }).timeoutMs)).to.eql([30_000, 30_000]);
    expect(parseServers({ servers: { a: { url } } }, { env, workspace })).to.have.length(1);
    expect(parse({ off: { disabled: true, url: '${UNSET}' } })).to.deep.equal([]);
  });

  it('allows and offers only what it lists', () => {
    const allows = (more) => ['x', 'y'].map(one({ command: 'c', ...more }).allows);
    for (const more of [{}, { autoApprove: [] }, { trust: false }, { alwaysAllow: false }])
      expect(allows(more)).to.eql([false, false]);
    for (const more of [{ autoApprove: ['x'] }, { alwaysAllow: ['x'] }])
      expect(allows(more)).to.eql([true, false]);
    for (const more of [{ autoApprove: ['*'] }, { autoApprove: true }, { trust: true }])
      expect(allows(more)).to.eql([true, true]);
    for (const more of [{ includeTools: ['x'] }, { disabledTools: ['y'] }])
      expect(['x', 'y'].map(one({ command: 'c', ...more }).offers)).to.eql([true, false]);
  });

  it('takes values for secrets, but not paths and hosts', () => {
    const values = { A: 'opaque-value', DIR: '/home/me/project', DB: 'postgres://me:pw@db/shop' };
    expect(one({ command: 'c', env: values, args: ['${GITHUB_PAT}'] }).secrets).to.eql([
      'opaque-value',
      'pw',
      env.GITHUB_PAT,
    ]);
    const headers = { Authorization: 'Bearer abc', Accept: 'application/json' };
    expect(one({ url: 'http://127.0.0.1:1/mcp?key=xyz', headers }).secrets).to.eql(['abc', 'xyz']);
  });

  it('names each fault, and quotes no secret', () => {
    const url = 'http://127.0.0.1:1';
    for (const [server, fault] of [
      [{}, 'needs a "command" or a "url"'],
      ['npx', 'must be an object'],
      [{ command: 'c', url }, 'has both'],
      [{ command: 'c', args: '-y hunter2' }, '"args", which must be a list'],
      [{ command: 'c', env: ['A=hunter2'] }, '"env", which must be an object'],
      [{ command: 'c', autoApprove: 'x' }, 'a list of tool names'],
      [{ command: 'c', env: { A: '${UNSET}' } }, 'UNSET is not set'],
      [{ command: 'c', env: { A: '${LIVETURN_TOKEN}' } }, "the daemon's token"],
      [{ type: 'ws', url }, 'the type "ws"'],
      [{ url: 'localhost/hunter2' }, 'http://'],
      [{ url, headers: { Authorization: 'hunter2\nx' } }, '"Authorization"'],
    ] as const) {
      expect(() => one(server))
        .to.throw(fault)
        .with.property('message')
        .that.includes('The server "a"')
        .and.not.includes('hunter2');
    }
    expect(() => parseServers([], { env, workspace })).to.throw('"mcpServers"');
  });
});

describe("a server's tools", () => {
  it('get names that every provider takes, and that no two share', () => {
    const servers = ['a', 'a_', 'a__b', 'a b', 'a.b', '1', 'mcp_1', '日本', '', 's'.repeat(99)];
    const tools = ['c', '_c', 'b__c', 'x.y', 'x/y', 'x_y', 't'.repeat(128), 't'.repeat(127)];
    const names = servers.flatMap((server) => tools.map((tool) => toolName(server, tool)));
    for (const name of names) expect(name).to.match(/^(?=.*__)[a-z][\w-]{0,63}$/i);
    expect(new Set(names).size).to.equal(names.length);
    expect(toolName('github', 'create-issue')).to.equal('github__create-issue');
  });

  it('lose the parts of a schema that providers refuse', () => {
    const anyOf = [
      { properties: { id: { type: 'string' } } },
      { properties: { ids: { type: 'array' } } },
    ];
    expect(parametersOf({ $schema: 'x', type: 'object', anyOf })).to.deep.equal({
      type: 'object',
      properties: { id: { type: 'string' }, ids: { type: 'array', items: {} } },
    });
  });
});
