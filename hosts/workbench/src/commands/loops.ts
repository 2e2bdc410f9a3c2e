import { html } from 'lit';
import { describeError } from '#core';
import { controlLoop, describeLoop, type LoopAction } from '../views/loops-bar.js';
import { definitions } from '../views/note.js';
import { splitWord, type WorkbenchCommand } from './command.js';
import { formatInterval, loopUsage, parseLoop } from './loop-arguments.js';

function control(action: LoopAction, description: string, outcome: string): WorkbenchCommand {
  return {
    name: action,
    usage: 'N',
    description,
    async run(number, { pane, workbench }) {
      const summary = workbench.loops.named(number);
      if (!(await controlLoop(workbench, summary, action))) return;
      pane.show({ title: `Loop ${summary.loop.number} is ${outcome}.` });
    },
  };
}

const commands: readonly WorkbenchCommand[] = [
  {
    name: 'loop',
    usage: loopUsage,
    description: 'Run a prompt again and again, apart from any pane',
    async run(args, { pane, workbench }) {
      const { agent, ...loop } = parseLoop(args);
      const number = await workbench.loops.start(agent, loop);
      const pace = `up to ${loop.budget} times, ${formatInterval(loop.intervalMs)} apart`;
      pane.show({ title: `Loop ${number} runs ${pace}. /watch ${number} shows it.` });
    },
  },
  {
    name: 'loops',
    description: 'List the loops',
    run(_, { pane, workbench }) {
      const rows = workbench.loops.all.map(
        (summary) =>
          [
            String(summary.loop.number),
            [describeLoop(summary), summary.loop.prompt, summary.loop.problem]
              .filter(Boolean)
              .join(' · '),
          ] as const,
      );
      pane.show(
        rows.length > 0
          ? { title: 'Loops', body: definitions(rows) }
          : { title: 'There are no loops.' },
      );
    },
  },
  {
    name: 'log',
    usage: 'N',
    description: "Print a loop's output so far",
    async run(number, { pane, workbench }) {
      const summary = workbench.loops.named(number);
      const { messages, live } = await workbench.backend.sessions.read(summary.id);
      const log = live ? [...messages, live] : messages;
      // The session gives each patch its number, its state and Undo.
      const { session, release } = workbench.loops.watch(summary);
      pane.show({
        title: `Log of loop ${summary.loop.number}`,
        body: html`<agent-session .session=${session}
          ><chat-transcript .messages=${log}></chat-transcript
        ></agent-session>`,
        dispose: release,
      });
    },
  },
  {
    name: 'watch',
    usage: 'N',
    description: 'Follow a loop live; Enter detaches',
    run(number, { pane, workbench: { loops } }) {
      const summary = loops.named(number);
      const { session, release } = loops.watch(summary);
      pane.show({
        title: `Watching loop ${summary.loop.number}. Enter detaches.`,
        body: html`<agent-session .session=${session}
          ><chat-transcript></chat-transcript
        ></agent-session>`,
        isLive: true,
        dispose: release,
      });
    },
  },
  {
    name: 'inject',
    usage: 'N TEXT',
    description: "Add a message to a loop's next iteration",
    async run(args, { pane, workbench: { loops } }) {
      const [number, text] = splitWord(args);
      const summary = loops.named(number);
      try {
        await loops.dispatch(summary, { type: 'loop.inject', text });
        pane.show({ title: `Loop ${summary.loop.number} will get it in its next iteration.` });
      } catch (error) {
        // The composer has been emptied, so the words are given back here.
        const body = html`<p dir="auto">${text}</p>`;
        pane.show({ title: describeError(error).message, isError: true, body });
      }
    },
  },
  control('suspend', 'Let a loop finish its iteration, and then wait', 'suspended'),
  control('resume', 'Set a suspended loop going again', 'running'),
  control('kill', 'Stop a loop at once, for good', 'killed'),
];

export const loopCommands = commands.map((command) => ({ ...command, needsAgents: true }));
