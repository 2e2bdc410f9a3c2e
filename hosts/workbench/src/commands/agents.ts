import { html } from 'lit';
import { definitions } from '../views/note.js';
import { oneOf, splitWord, type WorkbenchCommand } from './command.js';

export const agentCommands: readonly WorkbenchCommand[] = [
  {
    name: 'agent',
    usage: '[NAME]',
    description: "List the agents, or choose this pane's",
    needsAgents: true,
    async run(agent, { pane, workbench }) {
      if (agent) {
        await pane.session.dispatch({ type: 'session.update', info: { agent } });
        return pane.show({
          title: `${pane.session.state.conversation.info.agent} answers from now on.`,
        });
      }
      const rows = workbench.backend.agents.map(
        ({ name, description, model }) => [name, description ?? model ?? ''] as const,
      );
      pane.show({ title: 'Agents', body: definitions(rows) });
    },
  },
  {
    name: 'model',
    usage: '[NAME|default]',
    description: "Show or choose this pane's model",
    needsAgents: true,
    async run(choice, { pane, workbench: { backend } }) {
      const { session } = pane;
      if (choice) {
        const model = choice.toLowerCase() === 'default' ? '' : choice;
        await session.dispatch({ type: 'session.update', info: { model } });
      }
      const { model, agent } = session.state.conversation.info;
      const usual = backend.agents.find(({ name }) => name === agent)?.model ?? backend.label;
      pane.show({ title: `Model: ${model || usual}` });
    },
  },
  {
    name: 'mem',
    usage: '[add TEXT|replace TEXT|clear]',
    description: "Show or change the agent's scratchpad",
    needsAgents: true,
    async run(args, { pane, workbench }) {
      const [word, text] = splitWord(args);
      const action = oneOf(word || 'show', ['show', 'add', 'replace', 'clear']);
      const { agent = '' } = pane.session.state.conversation.info;
      const notes = await workbench.backend.memory(agent, { action, text });
      if (notes)
        pane.show({
          title: `Scratchpad of ${agent}`,
          body: html`<p class="plain" dir="auto">${notes}</p>`,
        });
      else pane.show({ title: `The scratchpad of ${agent} is empty.` });
    },
  },
];
