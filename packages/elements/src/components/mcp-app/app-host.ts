// Hosts one MCP App on the official bridge, which is large and so loads with this module. Given a
// client, the bridge would pass on any call at all. It is given none, and each request is checked here.
import type {
  CallToolResult,
  ContentBlock,
  ListResourcesResult,
  ReadResourceResult,
  Tool,
} from '@modelcontextprotocol/client';
import {
  AppBridge,
  getToolUiResourceUri,
  PostMessageTransport,
  type McpUiHostContext,
  type McpUiResourceMeta,
} from '@modelcontextprotocol/ext-apps/app-bridge';
import { mcpSandboxPage } from '#transports';
import type { McpAppClient, McpResult } from './client.js';

/** What an app may do only with the user's consent. */
export type AppRequest =
  | { readonly kind: 'tool'; readonly name: string; readonly input: unknown }
  | { readonly kind: 'link' | 'message'; readonly input: string };

export interface AppHostOptions {
  readonly frame: HTMLIFrameElement;
  readonly client: McpAppClient;
  readonly tool: string | undefined;
  readonly uri: string | undefined;
  readonly sandbox: string | undefined;
  /** Ends the app's connection. */
  readonly signal: AbortSignal;
  /** The theme and the like, as they are now. */
  context(): object;
  allows(tool: string): boolean | Promise<boolean>;
  /** Resolves to false if the user refuses, or if the app takes its request back. */
  confirm(request: AppRequest, signal: AbortSignal): Promise<boolean>;
  onLink(href: string): void;
  onMessage(text: string): Promise<boolean>;
  onModelContext(text: string): void;
  onHeight(height: number): void;
}

export interface AppHost {
  /** Tells the app what it has not yet been told of its call, and of its surroundings. */
  update(call: { input?: unknown; result?: McpResult; error?: string }): void;
}

const longestHtml = 20_000_000;
const longestText = 20_000;
const mostPerSecond = 50;
const startMs = 30_000;

const textOf = (content: readonly ContentBlock[] = []): string =>
  content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n\n');

const uiOf = (holder: object | undefined): McpUiResourceMeta & { visibility?: unknown } =>
  Object((holder as { _meta?: { ui?: unknown } } | undefined)?._meta?.ui);

function isVisibleToApps(tool: object): boolean {
  const { visibility } = uiOf(tool);
  return visibility == null || [visibility].flat().includes('app');
}

function sandboxAddress(sandbox: string | undefined): string {
  // A data: address has an origin of its own, but inherits the page's Content Security Policy.
  if (!sandbox) return `data:text/html,${encodeURIComponent(mcpSandboxPage)}`;
  const { href, origin, protocol } = new URL(sandbox, document.baseURI);
  if (/^https?:$/.test(protocol) && origin !== location.origin) return href;
  throw new Error('The sandbox page must be on an http or https origin other than this one.');
}

async function readApp(
  client: McpAppClient,
  uri: string | undefined,
): Promise<McpUiResourceMeta & { html: string }> {
  if (!uri?.startsWith('ui://')) throw new Error('The tool names no ui:// resource.');
  const { contents } = (await client.readResource({ uri })) as ReadResourceResult;
  const page = contents.find(({ mimeType = '' }) => /^text\/html\b/i.test(mimeType));
  if (!page) throw new Error(`${uri} is not HTML.`);
  if (('text' in page ? page.text : page.blob).length > longestHtml)
    throw new Error(`An app can be at most ${longestHtml} characters long.`);
  const html =
    'text' in page
      ? page.text
      : new TextDecoder().decode(Uint8Array.from(atob(page.blob), (char) => char.charCodeAt(0)));
  // The policy may stand in the list of resources instead.
  const listed = page._meta?.ui ? undefined : await client.listResources?.().catch(() => undefined);
  const entry = listed?.resources.find((resource) => 'uri' in resource && resource.uri === uri);
  const { csp, permissions } = uiOf(entry ?? page);
  return { html, csp, permissions };
}

/** Gives a check that throws once it has been called too often within a second. */
function rateLimit(): () => void {
  let [since, count] = [0, 0];
  return () => {
    if (performance.now() - since >= 1000) [since, count] = [performance.now(), 0];
    if (++count > mostPerSecond)
      throw new Error(`An app can make ${mostPerSecond} requests a second.`);
  };
}

function limited(text: string): string {
  if (text.length <= longestText) return text;
  throw new Error(`An app can send at most ${longestText} characters at once.`);
}

function answerRequests(bridge: AppBridge, options: AppHostOptions): void {
  const { client, confirm } = options;
  const count = rateLimit();
  const appTools = async (): Promise<Tool[]> =>
    (await client.listTools()).tools.filter(isVisibleToApps) as Tool[];

  bridge.oncalltool = async ({ name, arguments: input = {} }, { mcpReq: { signal } }) => {
    count();
    if (!(await appTools()).some((tool) => tool.name === name))
      throw new Error(`This server has no tool "${name}" for apps.`);
    const asks = (await options.allows(name)) !== true;
    if (asks && !(await confirm({ kind: 'tool', name, input }, signal)))
      throw new Error('The user denied this call.');
    const params = { name, arguments: input };
    return (await client.callTool(params, { signal, approved: asks })) as CallToolResult;
  };
  bridge.setRequestHandler('tools/list', async () => {
    count();
    return { tools: await appTools() };
  });
  bridge.onreadresource = async ({ uri }) => {
    count();
    return (await client.readResource({ uri })) as ReadResourceResult;
  };
  bridge.onlistresources = async () => {
    count();
    return ((await client.listResources?.()) ?? { resources: [] }) as ListResourcesResult;
  };
  // An address can carry data past the app's policy, and a message can set the agent to work.
  bridge.onopenlink = async ({ url }, { mcpReq: { signal } }) => {
    const href = URL.canParse(limited(url)) ? new URL(url).href : '';
    const opens = /^https?:/.test(href) && (await confirm({ kind: 'link', input: href }, signal));
    if (opens) options.onLink(href);
    return { isError: !opens };
  };
  bridge.onmessage = async ({ content }, { mcpReq: { signal } }) => {
    const text = limited(textOf(content).trim());
    const sends = text && (await confirm({ kind: 'message', input: text }, signal));
    return { isError: !(sends && (await options.onMessage(text))) };
  };
  bridge.onupdatemodelcontext = async ({ content, structuredContent }) => {
    count();
    const pieces = [textOf(content), JSON.stringify(structuredContent)];
    options.onModelContext(limited(pieces.filter(Boolean).join('\n\n')));
    return {};
  };
  bridge.addEventListener('sizechange', ({ height }) => height && options.onHeight(height));
}

/** Loads an app into an empty frame. It resolves once the app has answered. */
export async function hostApp(options: AppHostOptions): Promise<AppHost> {
  const { frame, client, signal } = options;
  const address = sandboxAddress(options.sandbox);
  const tool = (await client.listTools()).tools.find(({ name }) => name === options.tool) as
    Tool | undefined;
  const app = await readApp(client, options.uri ?? (tool && getToolUiResourceUri(tool)));
  signal.throwIfAborted();

  const contextNow = (): McpUiHostContext => ({
    ...options.context(),
    ...(tool && { toolInfo: { tool } }),
  });
  const bridge = new AppBridge(
    null,
    { name: 'liveturn', version: '1' },
    {
      serverTools: {},
      serverResources: {},
      openLinks: {},
      message: { text: {} },
      updateModelContext: { text: {}, structuredContent: {} },
    },
    { hostContext: contextNow() },
  );
  signal.addEventListener('abort', () => void bridge.close());
  answerRequests(bridge, options);

  let call: Parameters<AppHost['update']>[0] = {};
  let told: typeof call = {};
  const update: AppHost['update'] = (next) => {
    if (signal.aborted) return;
    const { input = told.input ?? (next.result && {}), result, error } = (call = next);
    bridge.setHostContext(contextNow());
    if (input && input !== told.input)
      void bridge.sendToolInput({ arguments: input as Record<string, unknown> });
    if (result && result !== told.result) void bridge.sendToolResult(result as CallToolResult);
    if (error && error !== told.error) void bridge.sendToolCancelled({ reason: error });
    told = { input, result, error };
  };

  const target = frame.contentWindow as Window;
  await bridge.connect(new PostMessageTransport(target, target));
  await new Promise<void>((resolve, reject) => {
    const silent = new Error(`It did not start within ${startMs / 1000} s.`);
    const timer = setTimeout(() => reject(silent), startMs);
    bridge.addEventListener('sandboxready', () => void bridge.sendSandboxResourceReady(app));
    bridge.addEventListener('initialized', () => {
      clearTimeout(timer);
      // An app that reloads itself has forgotten its call.
      told = {};
      update(call);
      resolve();
    });
    if (app.permissions?.clipboardWrite) frame.allow = 'clipboard-write *';
    frame.src = address;
  });
  return { update };
}
