// Runs in the browser. An element with the class "routes" keeps its chats on the site's own routes.
import '#elements/define';
import { createDirectory, httpArchive } from '#hub/history/index.js';
import { httpRunner } from '#sources';

for (const element of document.querySelectorAll('.routes')) {
  element.directory = createDirectory({
    runner: httpRunner('/api/chat'),
    archive: httpArchive('/api/chats'),
  });
}
