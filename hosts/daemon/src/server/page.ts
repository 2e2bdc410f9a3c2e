import { existsSync, readFileSync, readdirSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import path from 'node:path';
import { createGuard, type GuardOptions } from './guard.js';
import { failureOf, sendFailure } from './http.js';

const mediaTypes: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

const contentSecurityPolicy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self' data:",
  "connect-src 'self'",
  // A remote image is requested only after the user has clicked it.
  "img-src 'self' data: blob: https:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

/** Serves the built page. It holds no secret, so it needs no token. It may frame only `frames`. */
export function servePage(
  folder: string,
  options: GuardOptions,
  frames = "'none'",
): RequestListener {
  const guard = createGuard(options);
  // Read up front: a request can then name nothing else, and a rebuild cannot mix two versions.
  const names = existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: 'utf8' })
    : [];
  const files = new Map(
    names
      .filter((name) => path.extname(name) in mediaTypes)
      .map((name) => [`/${name.replaceAll(path.sep, '/')}`, readFileSync(path.join(folder, name))]),
  );
  return (request, response) => {
    try {
      guard(request);
    } catch (error) {
      return sendFailure(response, failureOf(error));
    }
    const name = (request.url ?? '/').replace(/\?.*/, '').replace(/^\/$/, '/index.html');
    const file =
      request.method === 'GET' || request.method === 'HEAD' ? files.get(name) : undefined;
    if (!file)
      return sendFailure(response, {
        code: 'not-found',
        message: 'There is nothing at this path.',
      });
    response.writeHead(200, {
      'content-type': mediaTypes[path.extname(name)],
      'content-security-policy': `${contentSecurityPolicy}; frame-src ${frames}`,
      'cache-control': name.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-store',
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
    });
    response.end(file);
  };
}
