import { html } from 'lit';
import { definitions } from '../views/note.js';
import { agentCommands } from './agents.js';
import { parseLine, type CommandContext, type WorkbenchCommand } from './command.js';
import { diffCommand } from './diff.js';
import { generalCommands } from './general.js';
import { loopCommands } from './loops.js';

const agentsOwn = ({ pane }: CommandContext): readonly { name: string; description?: string }[] =>
  pane.session.state.conversation.info.commands ?? [];

const help: WorkbenchCommand = {
  name: 'help',
  description: 'List the commands',
  run(_, context) {
    const all: Partial<WorkbenchCommand>[] = [...commandsFor(context), ...agentsOwn(context)];
    const rows = all.map(
      ({ name, usage = '', description = '' }) => [`/${name} ${usage}`, description] as const,
    );
    context.pane.show({ title: 'Commands', body: definitions(rows) });
  },
};

/** The commands that every workbench starts with. */
export const builtInCommands: readonly WorkbenchCommand[] = [
  help,
  ...generalCommands,
  diffCommand,
  ...agentCommands,
  ...loopCommands,
];

/** Those that work in this pane. Where the agent has a command of the same name, that one wins. */
export function commandsFor(context: CommandContext): WorkbenchCommand[] {
  const hasAgents = context.workbench.backend.agents.length > 0;
  return context.workbench.commands.filter(
    ({ name, needsAgents }) =>
      (hasAgents || !needsAgents) && !agentsOwn(context).some((own) => own.name === name),
  );
}

/** Runs a line that the user typed, if it is a command. Returns false if it is for the agent. */
export function runLine(text: string, context: CommandContext): boolean {
  const { pane, workbench } = context;
  const line = parseLine(text);
  if (!line || agentsOwn(context).some(({ name }) => name.toLowerCase() === line.name))
    return false;
  const command = commandsFor(context).find(({ name }) => name === line.name);
  if (command) {
    workbench.attempt(() => command.run(line.args, context), pane);
    return true;
  }
  const sendAnyway = (): void => {
    pane.show(undefined);
    workbench.focus(pane);
    void pane.session.send(text);
  };
  pane.show({
    title: `There is no command /${line.name}. /help lists them.`,
    isError: true,
    body: html`<button class="button" @click=${sendAnyway}>Send it as a message</button>`,
  });
  return true;
}
