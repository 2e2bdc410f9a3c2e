import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { createSession, type Session } from '#core';
import type { AgentChat, Renderers } from '#elements';
import { thinkingControl } from './support/controls.js';
import { reasoning } from './support/samples.js';
import { emit, think } from './support/script.js';
import { liveSession, sessionAfter } from './support/sessions.js';
import { approving, codingTurn, opening, testing, untilApproval } from './support/turns.js';

type Args = Pick<AgentChat, 'verbose' | 'thinking' | 'paused'>;

export default {
  title: 'Elements/agent-chat',
  component: 'agent-chat',
  parameters: { fill: true, controls: { include: ['verbose', 'thinking', 'paused'] } },
  args: { verbose: false, thinking: 'auto', paused: false },
  argTypes: { thinking: thinkingControl },
} satisfies Meta<Args>;

const chat = (makeSession: () => Session, args: Partial<Args> = {}): StoryObj<Args> => ({
  args,
  render: ({ verbose, thinking, paused }) =>
    html`<agent-chat
      .session=${guard([makeSession], makeSession)}
      .verbose=${verbose}
      .thinking=${thinking}
      .paused=${paused}
    ></agent-chat>`,
});

const running = [...opening, ...untilApproval, ...approving, ...testing];
const queueing = ['Then update the changelog', 'And open a pull request'].flatMap((text) =>
  emit({ type: 'queue.put', prompt: { id: text, text } }),
);

/** Send anything. The engine, the queue and Stop are real; only the agent is scripted. */
export const TryIt = chat(liveSession);
export const Loading = chat(() => sessionAfter([], { connection: 'connecting', capabilities: {} }));
export const Waiting = chat(() => sessionAfter(opening));
export const Thinking = chat(() => sessionAfter([...opening, ...think(reasoning)]));
export const AwaitingApproval = chat(() => sessionAfter([...opening, ...untilApproval]));
export const RunningWithAQueue = chat(() => sessionAfter([...running, ...queueing]));
export const Steering = chat(() =>
  sessionAfter(
    [
      ...running,
      ...emit({
        type: 'queue.put',
        prompt: { id: 'now', text: 'Skip the slow ones', steer: true },
      }),
      ...queueing,
    ],
    { capabilities: { stop: true, queue: true, steer: true } },
  ),
);
export const Paused = chat(() => sessionAfter(running), { paused: true });
export const Done = chat(() => sessionAfter(codingTurn));
export const Verbose = chat(() => sessionAfter(codingTurn), { verbose: true });

export const Offline = chat(() => {
  const session = sessionAfter(codingTurn, { connection: 'offline' });
  void session.send('Now update the changelog');
  return session;
});

export const Closed = chat(() =>
  sessionAfter(codingTurn, {
    connection: 'closed',
    problem: 'This session was deleted in another tab.',
  }),
);

export const PanesWithSlots: StoryObj = {
  render: () =>
    html`<div class="panes">
      ${['Planner', 'Reviewer'].map(
        (name) =>
          html`<agent-chat .session=${liveSession()}>
            <strong slot="header-start">${name}</strong>
            <p slot="empty">Escape stops only the pane that has the focus.</p>
          </agent-chat>`,
      )}
    </div>`,
};

function seating(): Session {
  const session = createSession({
    async *runner(_request, { ask }) {
      const call = { callId: 'seat', name: 'pickSeat' };
      yield { type: 'tool.start', ...call };
      yield { type: 'tool.ready', ...call, input: { seats: ['12A', '12C', '14F'] } };
      const { output } = await ask({ id: 'seat', kind: 'tool', ...call });
      yield { type: 'tool.end', ...call, output };
      yield { type: 'message.delta', kind: 'text', delta: `Seat ${output} is yours.` };
    },
  });
  void session.send('Find me a seat');
  return session;
}

const seatPicker: Renderers['tools'] = {
  pickSeat(container, { input, state }, { answer }) {
    for (const seat of (input as { seats?: string[] } | undefined)?.seats ?? []) {
      const onclick = (): unknown => answer({ output: seat });
      const fields = { textContent: seat, disabled: state !== 'running', onclick };
      container.append(Object.assign(document.createElement('button'), fields), ' ');
    }
  },
};

const withCard = (renderers: Renderers): StoryObj<Args> => ({
  render: () =>
    html`<agent-chat .session=${guard([], seating)} .renderers=${renderers}></agent-chat>`,
});

export const CardThatAnswers = withCard({ tools: seatPicker });
export const CardInPlaceOfItsRow = withCard({ tools: seatPicker, replacesRow: ['pickSeat'] });
