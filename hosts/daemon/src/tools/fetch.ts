import { lookup } from 'node:dns/promises';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { LookupFunction } from 'node:net';
import * as v from 'valibot';
import { describeError, textDecoderFor } from '#core';
import { clip, connectionProblem, defineTool, type Tool } from '#agent';

export interface FetchOptions {
  /** Asked about every IP address, at every redirect, before anything connects to it. */
  allowsAddress(address: string): boolean;
  readonly mostBytes?: number;
  readonly timeoutMs?: number;
}

const mostRedirects = 5;
const readable = /^$|^text\/|json|xml|javascript|yaml|csv/i;

async function request(
  url: URL,
  { allowsAddress }: FetchOptions,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    throw new Error(`Only http and https addresses can be fetched, not ${url.protocol}`);
  }
  const addresses = await lookup(url.hostname.replace(/^\[|\]$/g, ''), { all: true });
  const [first] = addresses;
  if (!first || !addresses.every(({ address }) => allowsAddress(address))) {
    throw new Error(
      `${url.hostname} is a private address. The user can allow those with --allow-private-fetch.`,
    );
  }
  // The connection goes to what was checked. Looking the name up again could give another answer.
  const pinned: LookupFunction = (_name, { all }, answer) =>
    all ? answer(null, addresses) : answer(null, first.address, first.family);
  const options = {
    lookup: pinned,
    signal,
    agent: false,
    headers: { 'user-agent': 'liveturn', 'accept-encoding': 'identity' },
  };
  return new Promise((resolve, reject) => {
    (url.protocol === 'https:' ? https : http).get(url, options, resolve).on('error', reject);
  });
}

async function readText(response: IncomingMessage, mostBytes: number): Promise<string> {
  const contentType = response.headers['content-type'] ?? '';
  if (!readable.test(contentType)) {
    response.destroy();
    throw new Error(`The response is ${contentType}, which is not text.`);
  }
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of response) {
    chunks.push(chunk);
    if ((length += chunk.length) > mostBytes) break;
  }
  const bytes = Buffer.concat(chunks).subarray(0, mostBytes);
  const text = clip(textDecoderFor(bytes, { contentType }).decode(bytes));
  return length > mostBytes ? `${text}\n[Cut off at the limit of ${mostBytes} bytes.]` : text;
}

async function download(
  address: string,
  options: FetchOptions,
  signal: AbortSignal,
): Promise<string> {
  let url = new URL(address);
  for (let redirects = 0; redirects <= mostRedirects; redirects++) {
    const response = await request(url, options, signal);
    const { statusCode = 0, headers } = response;
    if (statusCode >= 300 && statusCode < 400 && headers.location) {
      response.destroy();
      url = new URL(headers.location, url);
      continue;
    }
    const text = await readText(response, options.mostBytes ?? 2_000_000);
    if (statusCode >= 400)
      throw new Error(`${url.host} answered ${statusCode}.\n${clip(text, 2000)}`);
    return text;
  }
  throw new Error(`It redirected more than ${mostRedirects} times.`);
}

/** `fetch`: one GET request, after approval. */
export function fetchTool(options: FetchOptions): Tool {
  const { timeoutMs = 30_000 } = options;
  return defineTool(v.object({ url: v.pipe(v.string(), v.url()) }), {
    name: 'fetch',
    kind: 'fetch',
    needsApproval: true,
    description: 'Gets the text at an http or https address.',
    command: { usage: '/fetch URL', toInput: (url) => ({ url }) },
    async run({ url }, { signal }) {
      const deadline = AbortSignal.timeout(timeoutMs);
      try {
        return await download(url, options, AbortSignal.any([signal, deadline]));
      } catch (cause) {
        if (deadline.aborted)
          throw new Error(`It took longer than the limit of ${timeoutMs / 1000} s.`, { cause });
        const { code } = describeError(cause);
        if (!code) throw cause;
        throw new Error(`It could not be fetched: ${connectionProblem(code)}.`, { cause });
      }
    },
  });
}
