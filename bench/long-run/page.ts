// Runs in the browser: an `agent-chat` on a session of the daemon that serves the page.
import { filter, firstValueFrom } from 'rxjs';
import { countSteps, createSession, type LiveSession } from '../../packages/core/src/index.js';
import '../../packages/elements/src/define.js';
import { daemonHost } from '../../packages/sources/src/index.js';

let session: LiveSession | undefined;

async function painted(): Promise<void> {
  for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
}

export async function open(sessionId: string): Promise<void> {
  session?.close();
  session = createSession({
    host: daemonHost(`${location.origin}/agent?token=bench`, { sessionId, references: true }),
  });
  document.body.replaceChildren(Object.assign(document.createElement('agent-chat'), { session }));
  await firstValueFrom(session.state$.pipe(filter(({ conversation }) => !!conversation.cursor)));
  await painted();
}

/** Sends a prompt, and watches the run to its end. */
export async function run(): Promise<void> {
  if (!session) throw new Error('No session is open.');
  await session.send('Read the files.');
  await firstValueFrom(
    session.state$.pipe(filter(({ conversation }) => conversation.messages.length === 2)),
  );
  await painted();
}

/** How many of the reply's calls succeeded, whether or not the page holds them. */
export function countCalls(): number {
  const { calls, failed } = countSteps(session?.state.conversation.messages[1]?.parts ?? []);
  return calls - failed;
}

/** Nodes of every kind, through shadow roots. */
export function countNodes(node: Node = document): number {
  const children = [...node.childNodes, ...((node as Element).shadowRoot?.childNodes ?? [])];
  return children.reduce((total, child) => total + countNodes(child), 1);
}
