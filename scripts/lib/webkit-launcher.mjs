// Drives WebKitGTK over WebDriver. It needs a display, such as that of `xvfb-run`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';

/** WebDriver's code points for the keys that have names. @type {Record<string, string>} */
const namedKeys = {
  Backspace: '\uE003',
  Tab: '\uE004',
  Enter: '\uE006',
  Shift: '\uE008',
  Control: '\uE009',
  Alt: '\uE00A',
  Escape: '\uE00C',
  Space: '\uE00D',
  PageUp: '\uE00E',
  PageDown: '\uE00F',
  End: '\uE010',
  Home: '\uE011',
  ArrowLeft: '\uE012',
  ArrowUp: '\uE013',
  ArrowRight: '\uE014',
  ArrowDown: '\uE015',
  Delete: '\uE017',
  F2: '\uE032',
  Meta: '\uE03D',
};

/** @param {'keyDown' | 'keyUp'} type @param {string} key */
const keyAction = (type, key) => ({ type, value: namedKeys[key] ?? key });
/** @param {string} key */
const keyPress = (key) => [keyAction('keyDown', key), keyAction('keyUp', key)];
/** @param {number} x @param {number} y */
const moveTo = (x, y) => ({ type: 'pointerMove', x, y });
const buttonDown = { type: 'pointerDown', button: 0 };
const buttonUp = { type: 'pointerUp', button: 0 };

/** @returns {Promise<number>} */
async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

export class WebKitLauncher {
  name = 'WebKit';
  // The runner's key and mouse commands know only a few types of launcher. See `getPage`.
  type = 'puppeteer';
  /** @type {import('node:child_process').ChildProcess | undefined} */
  #driver;
  #address = '';
  /** @type {Map<string, string>} */
  #open = new Map();

  /** @param {NodeJS.ProcessEnv} [env] The browser's environment, which names its display. */
  constructor(env = process.env) {
    this.env = env;
  }

  async initialize() {
    const port = await freePort();
    this.#driver = spawn('WebKitWebDriver', [`--port=${port}`], { stdio: 'ignore', env: this.env });
    process.on('exit', () => this.#driver?.kill());
    await once(this.#driver, 'spawn');
    this.#address = `http://127.0.0.1:${port}`;
    while (!(await this.#call('GET', '/status').catch(() => false))) {
      if (this.#driver.exitCode !== null) throw new Error('WebKitWebDriver did not start.');
      await pause(100);
    }
    const { sessionId } = await this.#call('POST', '/session', { capabilities: {} });
    this.#address += `/session/${sessionId}`;
  }

  /** @param {string} id @param {string} url */
  async startSession(id, url) {
    this.#open.set(id, url);
    await this.#call('POST', '/url', { url });
  }

  async startDebugSession() {
    throw new Error('Debug in Chromium, or open the address in a WebKit browser.');
  }

  /** @param {string} id */
  isActive(id) {
    return this.#open.has(id);
  }

  /** @param {string} id */
  getBrowserUrl(id) {
    return this.#open.get(id);
  }

  /** @param {string} id */
  async stopSession(id) {
    this.#open.delete(id);
    return {};
  }

  async stop() {
    await this.#call('DELETE', '').finally(() => this.#driver?.kill());
  }

  /** The part of Puppeteer's page that the key and mouse commands and the examples' tests use. */
  getPage() {
    /** @param {string} type */
    const device =
      (type) =>
      (/** @type {object[]} */ ...actions) =>
        this.#call('POST', '/actions', { actions: [{ type, id: type, actions }] });
    const keys = device('key');
    const pointer = device('pointer');
    /** @type {Record<string, (key: string) => Promise<void>>} */
    const keyboard = {
      type: (text) => keys(...[...text].flatMap(keyPress)),
      press: (key) => keys(...keyPress(key)),
      down: (key) => keys(keyAction('keyDown', key)),
      up: (key) => keys(keyAction('keyUp', key)),
    };
    /** @type {Record<string, (x: number, y: number) => Promise<void>>} */
    const mouse = {
      move: (x, y) => pointer(moveTo(x, y)),
      click: (x, y) => pointer(moveTo(x, y), buttonDown, buttonUp),
      down: () => pointer(buttonDown),
      up: () => pointer(buttonUp),
      reset: () => this.#call('DELETE', '/actions'),
    };
    return {
      keyboard,
      mouse,
      /** @param {string} url */
      goto: (url) => this.#call('POST', '/url', { url }),
      /** @param {string} expression */
      evaluate: (expression) =>
        this.#call('POST', '/execute/sync', { script: `return ${expression}`, args: [] }),
      screenshot: async () => Buffer.from(await this.#call('GET', '/screenshot'), 'base64'),
    };
  }

  /** @param {string} method @param {string} route @param {object} [body] */
  async #call(method, route, body) {
    const response = await fetch(this.#address + route, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  }
}
