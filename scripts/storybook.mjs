// npm run storybook serves the manual and the catalogue; npm run build:storybook writes it to storybook-static/.
import { ensureInstalled } from './lib/install.mjs';
import { runTool } from './lib/project.mjs';

const [first, ...rest] = process.argv.slice(2);
const args =
  first === 'build'
    ? ['build', '--quiet', ...rest]
    : [
        'dev',
        '--host',
        '127.0.0.1',
        '--port',
        '6006',
        '--no-version-updates',
        ...process.argv.slice(2),
      ];

ensureInstalled();
// Imported late, since they need what was just installed.
(await import('./lib/site-pages.mjs')).writeSitePages();
await (await import('./lib/api-reference.mjs')).ensureApiReference();
runTool('storybook', [...args, '--disable-telemetry']);
