import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { quietly, succeeds, toolSucceeds } from './project.mjs';

const isRoot = process.getuid?.() === 0;

/** Flags for a test browser that calls no outside address. Root cannot use Chrome's sandbox. */
export const browserArgs = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  ...(isRoot ? ['--no-sandbox'] : []),
];

/** @returns {string[]} */
function usualPlaces() {
  const { env } = process;
  const commands = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
  const names = [...commands, 'chrome', 'chrome.exe'];
  const macApps = ['Google Chrome', 'Chromium'].map((app) => `${app}.app/Contents/MacOS/${app}`);
  const windowsApps = ['Google/Chrome', 'Chromium'].map((app) => `${app}/Application/chrome.exe`);
  /** @param {(string | undefined)[]} folders @param {string[]} files @returns {string[]} */
  const within = (folders, files) =>
    folders.flatMap((folder) => (folder ? files.map((file) => path.join(folder, file)) : []));
  return [
    ...within((env.PATH ?? '').split(path.delimiter), names),
    ...within(['/usr/bin', '/usr/local/bin', '/snap/bin', '/opt/google/chrome'], names),
    ...within(['/Applications', path.join(os.homedir(), 'Applications')], macApps),
    ...within([env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA], windowsApps),
  ];
}

/** @returns {Promise<string | undefined>} */
async function findBrowser() {
  const found = usualPlaces().find(existsSync);
  if (found) return found;
  const { chromium } = await import('playwright-core');
  return [chromium.executablePath()].find(existsSync);
}

/** @returns {boolean} */
function installWithApt() {
  if (!isRoot || !existsSync('/etc/debian_version')) return false;
  const options = { ...quietly, env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  const install = ['install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-dejavu'];
  return succeeds('apt-get', ['update', '-qq'], options) && succeeds('apt-get', install, options);
}

/** @returns {Promise<string>} The path of Chrome or Chromium, which is fetched if there is none. */
export async function ensureBrowser() {
  const chosen = process.env.CHROME_PATH;
  if (chosen && existsSync(chosen)) return chosen;
  if (chosen)
    console.error(`CHROME_PATH names ${chosen}, which does not exist. Looking elsewhere.`);
  let found = await findBrowser();
  if (found) return found;

  console.error('No Chrome or Chromium was found. Getting Chromium…');
  if (installWithApt()) found = await findBrowser();
  if (!found && toolSucceeds('playwright-core', ['install', 'chromium', '--no-shell'], quietly)) {
    found = await findBrowser();
  }
  if (found) return found;
  console.error('Install Chrome or Chromium, or set CHROME_PATH to one, and run this again.');
  process.exit(1);
}
