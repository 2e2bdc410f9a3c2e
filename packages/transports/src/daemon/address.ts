export interface DaemonAddress {
  /** For routes. It ends in a slash and has no query. */
  readonly http: URL;
  readonly socket: URL;
  readonly token: string | undefined;
  readonly sessionId: string | undefined;
}

/** Reads an address as the daemon prints it, with `http` or `ws` and their secure forms alike. */
export function parseAddress(address: string | URL, ownToken?: string): DaemonAddress {
  const socket = new URL(address, globalThis.location?.href);
  const token = ownToken ?? socket.searchParams.get('token') ?? undefined;
  const sessionId = socket.searchParams.get('session') ?? undefined;
  const isSecure = socket.protocol === 'https:' || socket.protocol === 'wss:';
  const http = new URL(`${isSecure ? 'https' : 'http'}://${socket.host}`);
  http.pathname = socket.pathname.replace(/\/?$/, '/');
  socket.protocol = isSecure ? 'wss:' : 'ws:';
  socket.hash = '';
  // A browser cannot set headers on a socket.
  if (token !== undefined) socket.searchParams.set('token', token);
  return { http, socket, token, sessionId };
}
