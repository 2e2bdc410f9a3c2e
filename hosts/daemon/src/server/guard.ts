import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { CommandError } from '#core';

export interface GuardOptions {
  /** Other sites whose pages may call the daemon, such as `http://localhost:5173`. */
  readonly allowOrigins?: readonly string[];
  /** Names that the daemon may be reached by, besides the loopback ones. */
  readonly allowHosts?: readonly string[];
}

const loopbackNames = ['localhost', '127.0.0.1', '[::1]'];

const parseUrl = (text: string): URL | undefined =>
  URL.canParse(text) ? new URL(text) : undefined;

export function normalizeOrigin(origin: string): string {
  const normal = parseUrl(origin)?.origin;
  if (normal && normal !== 'null') return normal;
  throw new TypeError(`"${origin}" is not an origin. Give one like http://localhost:5173.`);
}

/**
 * Returns a check that refuses requests from strange pages. A foreign `Host` is how a site that
 * points its own name at this machine shows itself; a foreign `Origin` is any other site.
 */
export function createGuard({
  allowOrigins = [],
  allowHosts = [],
}: GuardOptions): (request: IncomingMessage) => void {
  const origins = new Set(allowOrigins.map(normalizeOrigin));
  const hostnames = new Set([
    ...loopbackNames,
    ...allowHosts.map((name) => parseUrl(`http://${name}`)?.hostname),
  ]);
  return ({ headers: { host = '', origin } }) => {
    const target = /^[\w.:[\]-]+$/.test(host) ? parseUrl(`http://${host}`) : undefined;
    if (!target || !hostnames.has(target.hostname)) {
      throw new CommandError(
        'forbidden',
        'The daemon does not answer to this host name. See --allow-host.',
      );
    }
    if (origin === undefined) return;
    const page = parseUrl(origin);
    if (!page || (page.host !== target.host && !origins.has(page.origin))) {
      throw new CommandError(
        'forbidden',
        'Pages from this origin are not let in. See --allow-origin.',
      );
    }
  };
}

// Digests have one length, so comparing them tells nothing about the token's.
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Accepts the token as a bearer, or in the query for clients that cannot set headers. */
export function hasToken(request: IncomingMessage, url: URL, token: string): boolean {
  const bearer = /^bearer\s+(\S+)\s*$/i.exec(request.headers.authorization ?? '')?.[1];
  return timingSafeEqual(digest(bearer ?? url.searchParams.get('token') ?? ''), digest(token));
}
