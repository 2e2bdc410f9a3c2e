import type { Engine } from '../index.js';

/** An engine that does what `engine` does, except for the members given. */
export function extendEngine(
  engine: Engine,
  overrides: Partial<Pick<Engine, 'dispatch' | 'close' | 'status'>>,
): Engine {
  return {
    events: engine.events,
    status: engine.status,
    diagnostics: engine.diagnostics,
    get conversation() {
      return engine.conversation;
    },
    publish: (event) => engine.publish(event),
    recorded: () => engine.recorded(),
    dispatch: (command) => engine.dispatch(command),
    close: () => engine.close(),
    ...overrides,
  };
}
