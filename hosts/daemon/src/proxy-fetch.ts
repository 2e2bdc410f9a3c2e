// A `fetch` for model clients. Node's own ignores the proxy variables on most versions, and gives up
// after five minutes without headers, which a local model with a long prompt can exceed.
import type * as Undici from 'undici';
import { describeError } from '#core';
import { directBody } from './direct-body.js';
import { connectionProblem } from '#agent';

const proxyError = (message: string): Error => Object.assign(new Error(message), { code: 'proxy' });

/** As curl does, this takes a proxy's address without a scheme for an http one. */
function proxyIn(env: NodeJS.ProcessEnv, name: string): URL | undefined {
  const value = (env[name.toLowerCase()] || env[name])?.trim();
  if (!value) return undefined;
  const address = value.includes('://') ? value : `http://${value}`;
  if (URL.canParse(address) && /^(http|socks)/i.test(address)) return new URL(address);
  throw proxyError(`${name} is not a proxy's address; set it to one such as http://HOST:3128.`);
}

/** Says so if a failure was the proxy's. It names the proxy's host alone, never its password. */
function explain(thrown: unknown, target: URL, proxy: URL, variable: string): unknown {
  const cure = `check ${variable}, or add ${target.hostname} to NO_PROXY`;
  for (let cause = thrown as Error | undefined; cause; cause = cause.cause as Error | undefined) {
    const { message, code } = describeError(cause);
    const [, status] = /^Proxy (?:response|Authentication Required) \((\d+)\)/.exec(message) ?? [];
    if (status) {
      const advice = status === '407' ? `put its user and password in ${variable}` : cure;
      return proxyError(
        `The proxy at ${proxy.host} refused to connect to ${target.host} (${status}); ${advice}.`,
      );
    }
    // A host with several addresses fails with a list of errors.
    const { port, hostname } = ((cause as AggregateError).errors?.[0] ?? cause) as {
      port?: number;
      hostname?: string;
    };
    const proxyPort = Number(proxy.port || (proxy.protocol === 'https:' ? 443 : 80));
    if (port === proxyPort || hostname === proxy.hostname || code === 'UND_ERR_PRX_CONN')
      return proxyError(
        `The proxy at ${proxy.host} could not be reached (${connectionProblem(code)}); ${cure}.`,
      );
  }
  return thrown;
}

/** Gives a `fetch` that honours `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`, and has no time limit. */
export function proxyFetch(
  env: NodeJS.ProcessEnv = process.env,
): (url: string, init: RequestInit) => Promise<Response> {
  const [httpProxy, httpsProxy] = [proxyIn(env, 'HTTP_PROXY'), proxyIn(env, 'HTTPS_PROXY')];
  let dispatcher: Undici.Dispatcher | undefined;

  return async (url, init) => {
    const { EnvHttpProxyAgent, fetch } = await import('undici');
    dispatcher ??= new EnvHttpProxyAgent({
      httpProxy: httpProxy?.href ?? '',
      httpsProxy: httpsProxy?.href ?? '',
      noProxy: env.no_proxy || env.NO_PROXY || '',
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    try {
      const direct = directBody();
      const response = await fetch(url, {
        ...(init as Undici.RequestInit),
        dispatcher: dispatcher.compose(direct.interceptor),
      });
      // The package's `Response` is not the global class.
      const { body, status, statusText, headers } = response;
      direct.offer(body as ReadableStream | null);
      return new Response(body as ReadableStream | null, {
        status,
        statusText,
        headers: [...headers],
      });
    } catch (thrown) {
      const target = new URL(url);
      if (httpsProxy && target.protocol === 'https:')
        throw explain(thrown, target, httpsProxy, 'HTTPS_PROXY');
      throw httpProxy ? explain(thrown, target, httpProxy, 'HTTP_PROXY') : thrown;
    }
  };
}
