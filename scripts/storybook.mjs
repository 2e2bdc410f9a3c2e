// npm run storybook serves the catalogue; npm run build:storybook writes it to storybook-static/.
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
runTool('storybook', [...args, '--disable-telemetry']);
