import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { Session } from '#core';
import type { AgentChat } from '#elements';
import { made, once } from './code/origins.js';
import { seatPicker } from './setups/renderers.js';
import { seatingSession } from './setups/sessions.js';
import { thinkingControl } from './support/controls.js';
import { reasoning } from './support/samples.js';
import { emit, think } from './support/script.js';
import { liveSession, sessionAfter } from './support/sessions.js';
import {
  approving,
  codingTurn,
  failedTurn,
  interruptedTurn,
  opening,
  testing,
  untilApproval,
} from './support/turns.js';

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
      .session=${once(makeSession)}
      .verbose=${verbose}
      .thinking=${thinking}
      .paused=${paused}
    ></agent-chat>`,
});

const running = [...opening, ...untilApproval, ...approving, ...testing];
const queueing = ['Then update the changelog', 'And open a pull request'].flatMap((text) =>
  emit({ type: 'queue.put', prompt: { id: text, text } }),
);

const spending = [
  ...emit({ type: 'tool.end', callId: 'test' }),
  ...emit({
    type: 'notice',
    level: 'warning',
    topic: 'iteration-limit',
    text: 'Stopped at this run’s limit of 400 model calls.',
  }),
  ...emit({ type: 'run.ended', outcome: 'done' }),
];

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
export const Stopped = chat(() => sessionAfter(interruptedTurn));
export const Failed = chat(() => sessionAfter(failedTurn));
export const BudgetSpent = chat(() => sessionAfter([...running, ...spending]));
export const Verbose = chat(() => sessionAfter(codingTurn), { verbose: true });

export const Offline = chat(() =>
  sessionAfter(codingTurn, { connection: 'offline' }, 'Now update the changelog'),
);

export const Closed = chat(() =>
  sessionAfter(codingTurn, {
    connection: 'closed',
    problem: 'This session was deleted in another tab.',
  }),
);

export const PanesWithSlots: StoryObj = {
  parameters: { controls: { disable: true } },
  render: () =>
    html`<div
      style="display: grid; grid-template-columns: repeat(auto-fit, minmax(20rem, 1fr)); height: 100%"
    >
      ${['Planner', 'Reviewer'].map(
        (name) =>
          html`<agent-chat .session=${once(liveSession)}>
            <strong slot="header-start">${name}</strong>
            <p slot="empty">Escape stops only the pane that has the focus.</p>
          </agent-chat>`,
      )}
    </div>`,
};

const withCard = (replacesRow: string[]): StoryObj => ({
  parameters: { controls: { disable: true } },
  render: () =>
    html`<agent-chat
      .session=${once(() => made(seatingSession))}
      .renderers=${once(() => made(seatPicker, replacesRow))}
    ></agent-chat>`,
});

export const CardThatAnswers = withCard([]);
export const CardInPlaceOfItsRow = withCard(['pickSeat']);
