// Makes an MCP server's tools into the agent's: their names, their schemas and their results.
import { createHash } from 'node:crypto';
import type { ContentBlock, Progress, Tool as McpTool } from '@modelcontextprotocol/client';
import { textOfFile, type Attachment } from '#core';
import { blankOut, clip, toolFile, withoutSecrets, type Tool, type ToolContext } from '#agent';
import type { Server } from './server.js';

type Schema = Record<string, unknown>;

const longestName = 64;
const longestDescription = 10_000;
/** Of a result's files together, in base64, and of what an app is given, as JSON. */
const mostAttached = 8_000_000;

const plain = (name: string): string => name.replace(/[^\w-]/g, '_');

/** How the names of a server's tools begin. No built-in tool has two underscores in its name. */
export const prefixOf = (server: string): string =>
  `${plain(server)
    .replace(/^(?![a-z])/i, 'mcp_')
    .slice(0, 30)}__`;

/** `server__tool`, as every provider accepts it. A name that could be another's too gets a digest. */
export function toolName(server: string, tool: string): string {
  const name = prefixOf(server) + plain(tool);
  const isExact = name === `${server}__${tool}` && name.indexOf('__') === server.length;
  if (isExact && name.length <= longestName) return name;
  const digest = createHash('sha256')
    .update(JSON.stringify([server, tool]))
    .digest('hex');
  return `${name.slice(0, longestName - 9)}_${digest.slice(0, 8)}`;
}

/**
 * A schema that a provider refuses would fail every request. They refuse alternatives at the top,
 * and a list without `items`. The server still checks the input against its own schema.
 */
export function parametersOf(inputSchema: Schema): Schema {
  const withItems = (_key: string, value: Schema | null): unknown =>
    value?.type === 'array' && !value.items ? { ...value, items: {} } : value;
  const schema = JSON.parse(JSON.stringify(inputSchema, withItems)) as Schema;
  const { $schema, anyOf, oneOf, allOf, not, ...rest } = schema;
  const branches = [anyOf, oneOf, allOf, rest].flat() as (Schema | undefined)[];
  const properties = Object.assign({}, ...branches.map((branch) => branch?.properties));
  return { ...rest, type: 'object', properties };
}

function progressLine({ progress, total, message }: Progress): string {
  const share = total ? `${Math.round((100 * progress) / total)}%` : message ? '' : progress;
  return `${[share, message].join(' ').trim()}\n`;
}

/** A block of a result as text for the model, or as a file. */
function readBlock(block: ContentBlock): string | Attachment {
  const file = (data: string, type = 'application/octet-stream', name?: string): Attachment => {
    const mediaType = /^[\w.+-]+\/[\w.+-]+/.exec(type)?.[0] ?? 'application/octet-stream';
    return { url: `data:${mediaType};base64,${data}`, mediaType, ...(name && { name }) };
  };
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link')
    return `[${block.name}](${block.uri}) ${block.description ?? ''}`.trim();
  if (block.type !== 'resource') return file(block.data, block.mimeType);
  const { resource } = block;
  if ('text' in resource) return `${resource.uri}\n${resource.text}`;
  // As text it can be read by any model, and its secrets can be blanked out.
  const isText =
    /^text\/|json|xml$/.test(resource.mimeType ?? '') && !/^image/.test(resource.mimeType ?? '');
  const text = isText ? textOfFile(Buffer.from(resource.blob, 'base64')) : undefined;
  if (text !== undefined) return `${resource.uri}\n${text}`;
  return file(resource.blob, resource.mimeType, resource.uri.split('/').at(-1));
}

/** Shows a result's files, and gives its text with a line in the place of each. */
function showContent(content: readonly ContentBlock[], { emit, callId }: ToolContext): string[] {
  let attached = 0;
  return content.map(readBlock).map((item) => {
    if (typeof item === 'string') return item;
    attached += item.url.length;
    if (attached > mostAttached) return `[A file (${item.mediaType}) was too large to keep.]`;
    emit(toolFile(item, callId));
    return `[A file (${item.mediaType}), which the user can see.]`;
  });
}

/** The address of the tool's MCP App, under its present name or its first one. */
function appOf({ _meta }: McpTool): string | undefined {
  const uri = (Object(_meta?.ui) as Schema).resourceUri ?? _meta?.['ui/resourceUri'];
  return typeof uri === 'string' && uri.startsWith('ui://') ? uri : undefined;
}

function agentTool(server: Server, tool: McpTool, secrets: readonly string[]): Tool {
  const { config } = server;
  const description = blankOut(tool.description ?? tool.title ?? tool.name, secrets);
  return {
    name: toolName(config.name, tool.name),
    description: clip(description, longestDescription),
    parameters: withoutSecrets(parametersOf(tool.inputSchema), secrets),
    // That a tool only reads is the server's own claim, and earns it nothing.
    kind: 'other',
    needsApproval: !config.allows(tool.name),
    parse(input) {
      if (typeof input === 'object' && !Array.isArray(input)) return input ?? {};
      throw new Error('The input must be an object.');
    },
    async run(input, context) {
      const { signal, callId, emit } = context;
      const result = await server.callTool(tool.name, input as Schema, {
        signal,
        onProgress: (progress) => context.print(progressLine(progress)),
        ask: (form) => context.ask(withoutSecrets({ ...form, callId }, secrets)),
      });
      const { content, structuredContent, isError } = result;
      const lines = showContent(content, context);
      if (structuredContent !== undefined && !content.some(({ type }) => type === 'text'))
        lines.push(JSON.stringify(structuredContent));
      const text = clip(blankOut(lines.join('\n\n'), secrets));
      if (isError) throw new Error(text || 'The tool failed.');
      const uri = appOf(tool);
      if (uri && JSON.stringify(result).length > mostAttached) {
        const tooLarge = `The result of ${tool.name} is too large to keep for its app.`;
        emit({ type: 'notice', level: 'warning', topic: 'mcp', text: tooLarge });
      } else if (uri) {
        const data = { server: config.name, tool: tool.name, uri, input, result };
        emit({ type: 'custom', name: 'mcp-app', data });
      }
      return text;
    },
  };
}

/** The tools that the model may call. */
export const agentTools = (server: Server, secrets: readonly string[]): Tool[] =>
  server.toolsFor('model').map((tool) => agentTool(server, tool, secrets));
