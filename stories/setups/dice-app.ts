// A server that lives in the page, with one small MCP App, so that the stories need no process.
import type { McpAppClient, McpResult } from '#elements';

const page = `<!doctype html>
<html lang="en">
<title>Dice</title>
<style>
  body { margin: 0; color: var(--color-text-primary); font: 14px var(--font-sans) }
  main { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; padding: 16px }
  output { flex: 1; font-size: 48px; line-height: 1; white-space: nowrap }
  button { padding: 6px 12px; font: inherit }
</style>
<main>
  <output id="faces">…</output>
  <button id="roll">Roll again</button>
  <button id="tell">Tell the agent</button>
</main>
<script>
  const answers = [];
  const send = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  const request = (method, params) => new Promise((done) => send({ id: answers.push(done), method, params }));
  let dice = [];
  function show(result) {
    dice = result?.structuredContent?.dice ?? dice;
    faces.textContent = dice.map((count) => '⚀⚁⚂⚃⚄⚅'[count - 1]).join(' ');
  }
  function dress({ theme, styles }) {
    const { style } = document.documentElement;
    if (theme) style.colorScheme = theme;
    for (const [name, value] of Object.entries(styles?.variables ?? {})) style.setProperty(name, value);
  }
  addEventListener('message', ({ data: { id, method, params, result } }) => {
    if (!method) answers[id - 1](result);
    else if (method.endsWith('tool-result')) show(params);
    else if (method.endsWith('host-context-changed')) dress(params);
  });
  roll.onclick = () => request('tools/call', { name: 'roll', arguments: { count: 3 } }).then(show);
  tell.onclick = () =>
    request('ui/message', { role: 'user', content: [{ type: 'text', text: 'I rolled ' + dice.join(', ') }] });
  const appInfo = { name: 'Dice', version: '1' };
  request('ui/initialize', { appInfo, appCapabilities: {}, protocolVersion: '2026-01-26' }).then((host) => {
    dress(host.hostContext);
    send({ method: 'ui/notifications/initialized' });
    new ResizeObserver(() =>
      send({ method: 'ui/notifications/size-changed', params: { height: document.body.offsetHeight } }),
    ).observe(document.body);
  });
</script>`;

export const rolled = (dice: number[]): McpResult => ({
  content: [{ type: 'text', text: dice.join(', ') }],
  structuredContent: { dice },
});

const readPage: McpAppClient['readResource'] = async ({ uri }) => ({
  contents: [{ uri, mimeType: 'text/html;profile=mcp-app', text: page }],
});

/** In an application this is the `Client` of the MCP SDK. */
export const diceClient = (readResource = readPage): McpAppClient => ({
  listTools: async () => ({
    tools: [{ name: 'roll', _meta: { ui: { resourceUri: 'ui://dice' } } }],
  }),
  callTool: async () => rolled([1, 2, 3].map(() => 1 + Math.floor(6 * Math.random()))),
  readResource,
});
