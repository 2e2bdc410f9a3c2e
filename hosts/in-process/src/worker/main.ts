import { createId, describeError } from '#core';
import { channelName, servingLock, type Envelope } from '../service.js';
import { startService } from './start-service.js';

async function serveAllTabs(): Promise<void> {
  const worker = createId();
  const channel = new BroadcastChannel(channelName);
  const send = (envelope: Envelope): void => channel.postMessage(envelope);
  let announce: () => void;
  try {
    const { service, changes, about } = await startService();
    announce = () => send({ kind: 'serving', worker, about: about() });
    changes.subscribe((change) => send({ kind: 'change', change }));
    channel.addEventListener('message', async ({ data }: MessageEvent<Envelope>) => {
      if (data.kind !== 'call' || data.worker !== worker) return;
      try {
        send({
          kind: 'result',
          id: data.id,
          value: await Reflect.apply(service[data.method], service, data.args),
        });
      } catch (error) {
        send({ kind: 'result', id: data.id, error: describeError(error) });
      }
      if (data.method === 'useModel') announce();
    });
  } catch (error) {
    announce = () => send({ kind: 'failed', message: describeError(error).message });
  }
  channel.addEventListener(
    'message',
    ({ data }: MessageEvent<Envelope>) => data.kind === 'who-serves' && announce(),
  );
  announce();
  // The lock is held until this worker dies.
  await new Promise(() => undefined);
}

void navigator.locks.request(servingLock, serveAllTabs);
