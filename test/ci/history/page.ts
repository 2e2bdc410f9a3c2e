// Runs in the browser. An element with the class "routes" keeps its chats on the site's own routes.
import '#elements/define';
import { createDirectory } from '#hub/history/index.js';
import { httpRunner } from '#sources';

async function call(path: string, init?: RequestInit) {
  const response = await fetch(`/api/chats${path}`, init);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.json();
}

for (const element of document.querySelectorAll('.routes')) {
  element.directory = createDirectory({
    runner: httpRunner('/api/chat'),
    archive: {
      list: (query) => call(`?${new URLSearchParams(query)}`),
      load: (id) => call(`/${id}`),
      save: (id, saved) => call(`/${id}`, { method: 'PUT', body: JSON.stringify(saved) }),
      remove: (id) => call(`/${id}`, { method: 'DELETE', keepalive: true }),
    },
  });
}
