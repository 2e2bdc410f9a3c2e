// The page that stands between a host and an MCP App. It takes on the app's declared policy, and
// then opens the app in a frame with no origin, which inherits that policy. The app cannot even
// send its own frame elsewhere, since this page's `frame-src` decides where that may go.

/** The HTML of the sandbox page for `<mcp-app>`. Serve it from an origin that is not your page's. */
export const mcpSandboxPage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>MCP App</title>
<style>html, body, iframe { display: block; width: 100%; height: 100%; margin: 0; border: 0 }</style>
<body>
<script>
const address = /^((https?|wss?):\\/\\/)?(\\*\\.)?[\\w-]+(\\.[\\w-]+)*(:(\\d+|\\*))?(\\/[\\w.~%@\\/-]*)?$/i;
const list = (domains) => [domains].flat().filter((text) => typeof text === 'string' && address.test(text)).join(' ');

function policyOf(csp) {
  const resources = 'data: blob: ' + list(csp.resourceDomains);
  return [
    "default-src 'none'",
    "script-src 'unsafe-inline' 'unsafe-eval' " + resources,
    "style-src 'unsafe-inline' " + resources,
    'img-src ' + resources,
    'font-src ' + resources,
    'media-src ' + resources,
    'worker-src blob:',
    'connect-src data: blob: ' + list(csp.connectDomains),
    'frame-src ' + (list(csp.frameDomains) || "'none'"),
    'base-uri ' + (list(csp.baseUriDomains) || "'none'"),
    "form-action 'none'",
  ].join('; ');
}

let app;
function openApp({ html, csp, permissions }) {
  const policy = document.createElement('meta');
  policy.httpEquiv = 'Content-Security-Policy';
  policy.content = policyOf(csp ?? {});
  document.head.append(policy);
  app = document.createElement('iframe');
  app.title = document.title;
  app.sandbox = 'allow-scripts allow-forms';
  if (permissions?.clipboardWrite) app.allow = 'clipboard-write *';
  app.srcdoc = html;
  document.body.append(app);
}

addEventListener('message', ({ source, data }) => {
  const isAboutSandbox = String(data?.method).startsWith('ui/notifications/sandbox-');
  if (source === parent && isAboutSandbox && !app) openApp(data.params);
  else if (isAboutSandbox || !app) return;
  else if (source === parent) app.contentWindow.postMessage(data, '*');
  else if (source === app.contentWindow) parent.postMessage(data, '*');
});
parent.postMessage({ jsonrpc: '2.0', method: 'ui/notifications/sandbox-proxy-ready', params: {} }, '*');
</script>
`;
