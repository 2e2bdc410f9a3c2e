import { isAbsolute } from 'node:path';
import { BehaviorSubject, combineLatest, map, Observable } from 'rxjs';
import { createEngine, extendEngine, parseCommand, type AgentEvent, type Runner } from '#core';
import type { EngineFactory, Store } from '#agent';
import { AgentProcess } from './agent-process.js';
import { BridgedSession } from './bridged-session.js';
import { fileTypesFor } from './prompt-blocks.js';

/** Fronts an Agent Client Protocol agent, which is started when needed and again after it dies. */
export function acpBridge(
  command: string,
  workspace: string,
  store: Store,
): { createEngine: EngineFactory; close(): void } {
  let current: AgentProcess | undefined;
  /** Unknown until the agent has started. */
  const fileTypes = new BehaviorSubject<string[] | undefined>(undefined);
  function process(): AgentProcess {
    if (current?.isAlive) return current;
    current = new AgentProcess(command, workspace);
    current.ready.then(
      ({ agentCapabilities }) =>
        fileTypes.next(fileTypesFor(agentCapabilities?.promptCapabilities)),
      // The next prompt says why it did not start.
      () => undefined,
    );
    return current;
  }

  return {
    close: () => current?.kill(),
    createEngine(session) {
      const { info, messages } = session.conversation;
      const cwd =
        info.workspace !== undefined && isAbsolute(info.workspace) ? info.workspace : workspace;
      const note = `acp:${session.id}`;
      const bridged = new BridgedSession({
        cwd,
        process,
        loadId: async () =>
          engine.conversation.messages.length > 1 ? store.readNote(note) : undefined,
        saveId: (id) => store.writeNote(note, id),
        info: () => engine.conversation.info,
        publish: (event) => engine.publish(event),
      });
      const runner: Runner = (request, context) =>
        new Observable<AgentEvent>((subscriber) => {
          bridged.run(request, { context, emit: (event) => subscriber.next(event) }).then(
            () => subscriber.complete(),
            (error: unknown) => subscriber.error(error),
          );
        });
      // The agent keeps the history, so it cannot go back to an earlier message, and is sent only the last.
      const engine = createEngine({
        ...session,
        runner,
        capabilities: { branches: false },
        reads: (history) => history.at(-1)?.parts ?? [],
      });
      if (info.workspace !== cwd)
        engine.publish({
          type: 'session.updated',
          info: { workspace: cwd, greeting: '', suggestions: [] },
        });
      engine.events.subscribe({ complete: () => bridged.close() });
      if (messages.length === 0) bridged.prepare();
      return extendEngine(engine, {
        status: combineLatest([engine.status, fileTypes]).pipe(
          map(([status, types]) => ({
            ...status,
            capabilities: { ...status.capabilities, ...(types && { fileTypes: types }) },
          })),
        ),
        async dispatch(unchecked) {
          const command = parseCommand(unchecked);
          const offersModels = !!engine.conversation.info.models?.length;
          // The agent is asked first, and what it then reports becomes the state.
          if (command.type === 'setting.choose') {
            await bridged.choose(command);
            return engine.recorded();
          }
          if (command.type !== 'session.update' || !offersModels) return engine.dispatch(command);
          const { model, ...rest } = command.info;
          if (model) await bridged.choose({ value: model });
          return engine.dispatch({ ...command, info: rest });
        },
      });
    },
  };
}
