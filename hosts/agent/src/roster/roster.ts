// Named agents as a host runs them: each session's tools, model, patch review and loops.
import { concat, defer } from 'rxjs';
import {
  CommandError,
  createEngine,
  extendEngine,
  parseCommand,
  type Choice,
  type Command,
  type Engine,
  type Runner,
  type SessionInfo,
} from '#core';
import { withReview, type ReviewingEngine, type Workspace } from '#patch';
import { modelFileTypes } from '#sources';
import type { EngineFactory, Store } from '#hub';
import { createAgent } from '../runner/agent.js';
import type { Budget } from '../runner/budget.js';
import { withCommandLines } from '../runner/command-lines.js';
import { partsInContext } from '../runner/compaction.js';
import { blankOut, promptWithoutSecrets, withoutSecrets } from '../secrets.js';
import type { News } from '../runner/history.js';
import { withLoops } from '../with-loops.js';
import type { Model } from '../models/model.js';
import { Scratchpads, type MemoryEdit } from '../tools/memory.js';
import type { Tool } from '../tools/tool.js';
import { defaultAgents, type AgentDefinition } from './definitions.js';
import { builtInTools, isNamed, toolsFrom, type ToolSource } from './tool-list.js';

/** Where a session works: its files, and the tools that only this host has. */
export interface Place {
  readonly workspace: Workspace;
  readonly tools?: readonly Tool[];
}

export interface RosterOptions {
  /** The first is the one that a new session gets. */
  readonly agents?: readonly AgentDefinition[];
  readonly store: Pick<Store, 'readNote' | 'writeNote'>;
  /** Gives the model of that name, or the host's own. It throws if the session cannot have it. */
  model(name: string | undefined, session: SessionInfo): Model;
  /**
   * The models that each session's picker offers, where the value '' is the host's own. It is
   * called when a session opens and when a run starts, and nothing waits for it.
   */
  models?(): Promise<readonly Choice[]>;
  /** The name of a new session's workspace. It is stored with the session. */
  readonly workspace: string;
  openPlace(workspace: string): Place | Promise<Place>;
  /** More tools for every workspace. One with the name of a built-in tool takes its place. */
  readonly tools?: readonly ToolSource[];
  /** Begins each run, before its tools are made. It may wait for something, or add a notice. */
  readonly beforeRun?: Runner;
  /** Keys to blank out of prompts and of what tools return, such as a file that holds one. */
  readonly secrets?: readonly string[];
  /** The limits of each run, where the session's agent has none of its own. */
  readonly budget?: Budget;
  /** What an empty session says and offers. */
  readonly welcome?: Pick<SessionInfo, 'greeting' | 'suggestions'>;
}

/** Named agents with their tools, patch review and loops: all that both reference hosts run. */
export interface Roster {
  readonly agents: readonly Pick<AgentDefinition, 'name' | 'description' | 'model'>[];
  /** For `createHub`. */
  readonly createEngine: EngineFactory;
  /** Shows or changes an agent's scratchpad, and returns it. With `users`, it is the one kept for them. */
  memory(agent: string, edit: MemoryEdit, users?: readonly string[]): Promise<string>;
}

const basePrompt =
  "You are a careful assistant working in the user's project. Look before you answer, and be brief.";
const patchNote =
  'A closed ```diff fence that holds a unified diff with --- and +++ paths is offered to the user as a patch.';

/** A key that the user pastes or attaches is neither stored nor sent. */
function commandWithoutSecrets(unchecked: Command, secrets: readonly string[]): Command {
  if (secrets.length === 0) return unchecked;
  const command = parseCommand(unchecked);
  if (command.type !== 'send') return withoutSecrets(command, secrets);
  return { ...command, prompt: promptWithoutSecrets(command.prompt, secrets) };
}

export function createRoster(options: RosterOptions): Roster & {
  /** Rejects, naming the field, if an agent lists a tool that a new session would not have. */
  checkTools(mayComeLater?: (name: string) => boolean): Promise<void>;
  /** Reads `models` and `welcome` again for each open session, after the host's provider has changed. */
  refreshModels(): void;
} {
  const { agents = defaultAgents } = options;
  const secrets = (): readonly string[] => options.secrets ?? [];
  const scratchpads = new Scratchpads(options.store);
  const open = new Set<Engine>();

  function named(name: string | undefined): AgentDefinition {
    const agent =
      name === undefined
        ? agents[0]
        : agents.find((known) => known.name.toLowerCase() === name.toLowerCase());
    if (agent) return agent;
    const names = agents.map((known) => known.name).join(', ');
    throw new CommandError('not-found', `There is no agent "${name}". The agents are: ${names}.`);
  }

  const memory: Roster['memory'] = async (agent, edit, users = []) =>
    scratchpads.use(
      named(agent).name,
      { ...edit, text: blankOut(edit.text ?? '', secrets()) },
      users,
    );

  /** All the tools that the agent could be given. `callers` names the agents that it works for, if any. */
  function toolsOf(
    agent: AgentDefinition,
    place: Place,
    review: ReviewingEngine,
    callers: readonly string[],
  ): Tool[] {
    const chain = [...callers, agent.name];
    return toolsFrom([...builtInTools, ...(place.tools ?? []), ...(options.tools ?? [])], {
      workspace: place.workspace,
      agent,
      agents,
      depth: callers.length,
      secrets: secrets(),
      propose: (change, proposer) => review.propose(change, proposer, chain.join(' › ')),
      subAgent(name) {
        const helper = name ? named(name) : agent;
        const runner = runnerOf(helper, place, review, chain);
        const asker = [...chain, helper.name].join(' › ');
        return (request, context) =>
          runner(request, { ...context, ask: (ask) => context.ask({ agent: asker, ...ask }) });
      },
      memory: (edit) => memory(agent.name, edit, review.conversation.info.users),
    });
  }

  function runnerOf(
    agent: AgentDefinition,
    place: Place,
    review: ReviewingEngine,
    callers: readonly string[],
  ): Runner {
    const { info } = review.conversation;
    const tools = toolsOf(agent, place, review, callers).filter(
      (tool) => agent.tools?.some((name) => isNamed(tool, name)) ?? true,
    );

    async function news(): Promise<News> {
      const hasMemory = tools.some(({ name }) => name === 'mem');
      // A store that cannot be read is no news. The scratchpad has not become empty.
      const notes = hasMemory
        ? await memory(agent.name, { action: 'show' }, review.conversation.info.users).catch(
            () => undefined,
          )
        : undefined;
      // One topic for each patch, so that the model hears only of the one that changed.
      const patches = (await review.outcomes())?.split(/\n- (?=Patch #)/).slice(1) ?? [];
      return {
        ...(notes !== undefined && { 'Your scratchpad': notes }),
        ...Object.fromEntries(patches.map((line) => [line.split(' (', 1)[0], line])),
      };
    }

    // The session's choice of model reaches a sub-agent too, unless that has a model of its own.
    const chosen = info.model || undefined;
    const modelName = callers.length === 0 ? (chosen ?? agent.model) : (agent.model ?? chosen);
    const model = options.model(modelName, info);
    return createAgent({
      model: agent.calls === 'commands' ? withCommandLines(model, tools) : model,
      prompt: [agent.prompt ?? basePrompt, patchNote].filter(Boolean).join('\n\n'),
      news,
      tools,
      secrets: secrets(),
      maxIterations: agent.maxIterations,
      budget: { ...options.budget, ...agent.budget },
      contextTokens: agent.contextTokens,
      // The prices are those of the agent's own model.
      prices: modelName === agent.model ? agent.prices : undefined,
    });
  }

  function describe(engine: Engine, info: SessionInfo): void {
    const current = engine.conversation.info;
    const differs = ([field, value]: [string, unknown]): boolean =>
      value !== undefined &&
      JSON.stringify(value) !== JSON.stringify(current[field as keyof SessionInfo]);
    if (Object.entries(info).some(differs)) engine.publish({ type: 'session.updated', info });
  }

  async function offerModels(engine: Engine): Promise<void> {
    // Without a list the session keeps the picker that it has, and the next run asks again.
    const offered = options.models ? await options.models().catch(() => undefined) : [];
    const { info } = engine.conversation;
    if (!offered || !open.has(engine) || (offered.length === 0 && !info.models)) return;
    const own = agents.find(({ name }) => name === info.agent)?.model;
    const hosts = offered.find(({ value }) => value === '');
    // To an agent with a model of its own, '' means that one, so the host's goes by its name.
    const models =
      own && hosts?.label && own !== hosts.label
        ? [
            { value: '', label: own },
            { value: hosts.label },
            ...offered.filter(({ value }) => value && value !== own),
          ]
        : offered;
    describe(engine, { models });
  }

  const welcome = (): SessionInfo => ({ greeting: '', suggestions: [], ...options.welcome });

  const identityOf = ({ name, accent = '' }: AgentDefinition): SessionInfo => ({
    agent: name,
    accent,
  });

  return {
    agents: agents.map(({ name, description, model }) => ({ name, description, model })),
    memory,
    refreshModels() {
      for (const engine of open) {
        describe(engine, welcome());
        void offerModels(engine);
      }
    },
    async checkTools(mayComeLater) {
      const place = await options.openPlace(options.workspace);
      // Tools are made for a session, so an idle one stands in.
      const review = withReview(createEngine({ runner: () => [] }), place.workspace);
      const faults = agents.flatMap((agent, index) => {
        const tools = toolsOf(agent, place, review, []);
        const known = tools.map(({ name }) => name).join(', ');
        return (agent.tools ?? []).flatMap((name, at) =>
          tools.some((tool) => isNamed(tool, name)) || mayComeLater?.(name)
            ? []
            : `agents[${index}].tools[${at}]: there is no tool "${name}". The tools are: ${known}.`,
        );
      });
      review.close();
      if (faults.length > 0) throw new Error(faults.slice(0, 10).join('\n'));
    },
    async createEngine(session) {
      const { workspace = options.workspace, agent } = session.conversation.info;
      const place = await options.openPlace(workspace);
      const runner: Runner = (request, context) => {
        void offerModels(review);
        const run = (): ReturnType<Runner> =>
          runnerOf(named(request.info.agent), place, review, [])(request, context);
        return options.beforeRun ? concat(options.beforeRun(request, context), defer(run)) : run();
      };
      const capabilities = { steer: true, fileTypes: modelFileTypes };
      const review = withReview(
        createEngine({ ...session, runner, capabilities, reads: partsInContext }),
        place.workspace,
      );
      // A session whose agent has left the file keeps its name, and says so when it is next used.
      const known =
        agents.find(({ name }) => name === agent) ?? (agent ? undefined : named(undefined));
      describe(review, {
        workspace,
        ...welcome(),
        ...(known && identityOf(known)),
      });

      open.add(review);
      void offerModels(review);

      const engine = withLoops(
        extendEngine(review, {
          async dispatch(unchecked) {
            if (unchecked?.type !== 'session.update') return review.dispatch(unchecked);
            const { info } = parseCommand(unchecked) as typeof unchecked;
            if (info.model)
              options.model(info.model, { ...review.conversation.info, model: info.model });
            const identity =
              info.agent === undefined ? {} : { model: '', ...identityOf(named(info.agent)) };
            describe(review, { ...info, ...identity, ...(info.model && { model: info.model }) });
            if (info.agent !== undefined) void offerModels(review);
            return review.recorded();
          },
        }),
      );
      return extendEngine(engine, {
        dispatch: async (command) => engine.dispatch(commandWithoutSecrets(command, secrets())),
        close() {
          open.delete(review);
          engine.close();
        },
      });
    },
  };
}
