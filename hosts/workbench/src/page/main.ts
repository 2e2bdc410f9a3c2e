// The page that the daemon serves.
import { connectDaemon } from '#sources';
import type { Backend } from '../backend.js';
import { mountWorkbench } from '../mount.js';
import { load, save } from '../state/saved.js';

async function connect(): Promise<Backend> {
  const address = new URL(location.href);
  const given = address.searchParams.get('token');
  // Out of the address bar, so that it reaches no history, bookmark or shared screen.
  if (given !== null) history.replaceState(null, '', address.pathname);
  const token = given ?? String(load('localStorage', 'token') ?? '');
  const client = connectDaemon(address.origin, { token });
  const about = await client.request<Pick<Backend, 'label' | 'agents'>>('GET', 'agents');
  // Only once it has worked, or a stale link would replace a good token. Not in a cookie, which
  // the browser would also send to every other server on this machine.
  save('localStorage', 'token', token);
  return {
    ...about,
    sessions: client,
    memory: async (agent, edit) =>
      (
        await client.request<{ text: string }>(
          'POST',
          `agents/${encodeURIComponent(agent)}/memory`,
          edit,
        )
      ).text,
  };
}

void mountWorkbench(connect);
