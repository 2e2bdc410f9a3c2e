import { from, map } from 'rxjs';
import {
  CommandError,
  createEngine,
  extendEngine,
  parseCommand,
  type Engine,
  type Runner,
  type SessionInfo,
} from '#core';
import { withReview, type ReviewingEngine, type Workspace } from '#patch';
import type { EngineFactory, Store } from '#hub';
import { createAgent } from '../runner/agent.js';
import { withCommandLines } from '../runner/command-lines.js';
import { withLoops } from '../with-loops.js';
import type { Model } from '../models/model.js';
import { Scratchpads, memoryTool, type MemoryEdit } from '../tools/memory.js';
import { planTool } from '../tools/plan.js';
import { readingTools } from '../tools/reading.js';
import { subAgentTool } from '../tools/sub-agent.js';
import type { Tool } from '../tools/tool.js';
import { writingTools } from '../tools/writing.js';
import { defaultAgents, type AgentDefinition } from './definitions.js';
import { withoutSecrets } from './secrets.js';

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
  /** The name of a new session's workspace. It is stored with the session. */
  readonly workspace: string;
  openPlace(workspace: string): Place | Promise<Place>;
  /** Keys to blank out of what tools return, such as a file that holds one. */
  readonly secrets?: readonly string[];
  /** What an empty session says and offers. */
  readonly welcome?: Pick<SessionInfo, 'greeting' | 'suggestions'>;
}

/** Named agents with their tools, patch review and loops: all that both reference hosts run. */
export interface Roster {
  readonly agents: readonly Pick<AgentDefinition, 'name' | 'description' | 'model'>[];
  /** For `createHub`. */
  readonly createEngine: EngineFactory;
  /** Shows or changes an agent's scratchpad, and returns it. */
  memory(agent: string, edit: MemoryEdit): Promise<string>;
}

/** A sub-agent at this depth gets no `agent` tool. */
const deepestSubAgent = 3;

const basePrompt =
  "You are a careful assistant working in the user's project. Look before you answer, and be brief.";
const patchNote =
  'A closed ```diff fence that holds a unified diff with --- and +++ paths is offered to the user as a patch.';

export function createRoster(options: RosterOptions): Roster {
  const { agents = defaultAgents } = options;
  const scratchpads = new Scratchpads(options.store);

  function named(name: string | undefined): AgentDefinition {
    const agent =
      name === undefined
        ? agents[0]
        : agents.find((known) => known.name.toLowerCase() === name.toLowerCase());
    if (agent) return agent;
    const names = agents.map((known) => known.name).join(', ');
    throw new CommandError('not-found', `There is no agent "${name}". The agents are: ${names}.`);
  }

  function runnerOf(
    agent: AgentDefinition,
    place: Place,
    review: ReviewingEngine,
    depth: number,
  ): Runner {
    const { info } = review.conversation;
    const subAgent = (name: string | undefined): Runner =>
      runnerOf(name ? named(name) : agent, place, review, depth + 1);
    const tools = [
      ...readingTools(place.workspace),
      ...(place.workspace.write ? writingTools(place.workspace, review) : []),
      ...(place.tools ?? []),
      ...(depth < deepestSubAgent
        ? [
            subAgentTool(
              agents.map(({ name }) => name),
              subAgent,
            ),
          ]
        : []),
      memoryTool(scratchpads, agent.name),
      planTool(),
    ].filter(({ name }) => agent.tools?.some((allowed) => allowed === name) ?? true);

    async function prompt(): Promise<string> {
      const hasMemory = tools.some(({ name }) => name === 'mem');
      const notes =
        hasMemory && (await scratchpads.use(agent.name, { action: 'show' }).catch(() => ''));
      const sections = [
        agent.prompt ?? basePrompt,
        depth === 0 && patchNote,
        notes && `Your scratchpad:\n${notes}`,
        await review.outcomes(),
      ];
      return sections.filter(Boolean).join('\n\n');
    }

    // The session's choice of model reaches a sub-agent too, unless that has a model of its own.
    const chosen = info.model || undefined;
    const modelName = depth === 0 ? (chosen ?? agent.model) : (agent.model ?? chosen);
    const model = options.model(modelName, info);
    return createAgent({
      model: agent.calls === 'commands' ? withCommandLines(model, tools) : model,
      prompt,
      tools,
      maxIterations: agent.maxIterations,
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

  const identityOf = ({ name, accent = '' }: AgentDefinition): SessionInfo => ({
    agent: name,
    accent,
  });

  return {
    agents: agents.map(({ name, description, model }) => ({ name, description, model })),
    memory: async (agent, edit) => scratchpads.use(named(agent).name, edit),
    async createEngine(session) {
      const { workspace = options.workspace, agent } = session.conversation.info;
      const place = await options.openPlace(workspace);
      const runner: Runner = (request, context) =>
        from(runnerOf(named(request.info.agent), place, review, 0)(request, context)).pipe(
          map((event) => withoutSecrets(event, options.secrets ?? [])),
        );
      const review = withReview(createEngine({ ...session, runner }), place.workspace);
      // A session whose agent has left the file keeps its name, and says so when it is next used.
      const known =
        agents.find(({ name }) => name === agent) ?? (agent ? undefined : named(undefined));
      describe(review, {
        workspace,
        greeting: '',
        suggestions: [],
        ...options.welcome,
        ...(known && identityOf(known)),
      });

      return withLoops(
        extendEngine(review, {
          async dispatch(unchecked) {
            if (unchecked?.type !== 'session.update') return review.dispatch(unchecked);
            const { info } = parseCommand(unchecked) as typeof unchecked;
            if (info.model)
              options.model(info.model, { ...review.conversation.info, model: info.model });
            const identity =
              info.agent === undefined ? {} : { model: '', ...identityOf(named(info.agent)) };
            describe(review, { ...info, ...identity, ...(info.model && { model: info.model }) });
            return review.recorded();
          },
        }),
      );
    },
  };
}
