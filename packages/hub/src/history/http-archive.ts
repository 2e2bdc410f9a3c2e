// An archive on four routes of the application's own server.
import type { Archive, ArchiveEntry, SavedSession } from './archive.js';

export interface HttpArchiveOptions {
  /** Makes each request, such as with the application's own headers. */
  readonly fetch?: typeof fetch;
}

/** Lists with `GET url?search&waiting&limit&offset`, and keeps each chat with `GET`, `PUT` and `DELETE url/id`. */
export function httpArchive(url: string, options: HttpArchiveOptions = {}): Archive {
  const [path = '', ownQuery = ''] = url.split('?');

  async function call(method: string, id?: string, fields = {}, body?: string): Promise<Response> {
    const query = new URLSearchParams([
      ...new URLSearchParams(ownQuery),
      ...Object.entries<string>(fields),
    ]);
    const where = id === undefined ? path : `${path.replace(/\/$/, '')}/${encodeURIComponent(id)}`;
    const response = await (options.fetch ?? fetch).call(
      globalThis,
      `${where}?${query}`.replace(/\?$/, ''),
      {
        method,
        body,
        cache: 'no-store',
        // A deletion may be the last thing that a closing page does.
        keepalive: method === 'DELETE',
        headers: body === undefined ? {} : { 'content-type': 'application/json' },
      },
    );
    // A chat that is not there is no failure, but a list or a save that has no route is one.
    const isAbsent = response.status === 404 && id !== undefined && method !== 'PUT';
    if (response.ok || isAbsent) return response;
    throw new Error(`The server answered ${response.status} to ${method} ${path}.`);
  }

  return {
    name: url,
    async list({ search = '', waiting, limit = 100, offset = 0 }) {
      const response = await call('GET', undefined, {
        search,
        limit,
        offset,
        ...(waiting && { waiting }),
      });
      return (await response.json()) as ArchiveEntry[];
    },
    async load(id) {
      const response = await call('GET', id);
      return response.ok ? ((await response.json()) as SavedSession | null) : undefined;
    },
    save: async (id, saved) => void (await call('PUT', id, {}, JSON.stringify(saved))),
    remove: async (id) => void (await call('DELETE', id)),
  };
}
