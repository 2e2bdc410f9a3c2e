import type { SessionDirectory } from '#core';

export interface AgentSummary {
  readonly name: string;
  readonly description?: string;
  readonly model?: string;
}

export interface MemoryEdit {
  readonly action: 'show' | 'add' | 'replace' | 'clear';
  readonly text?: string;
}

/** All that the workbench knows of the host that it runs on. */
export interface Backend {
  readonly sessions: SessionDirectory;
  /** What answers, such as a model's name. */
  readonly label: string;
  /** Empty if the host fronts one agent that it does not control. */
  readonly agents: readonly AgentSummary[];
  /** Shows or changes an agent's scratchpad, and returns it. */
  memory(agent: string, edit: MemoryEdit): Promise<string>;
  /** Lets the user choose a model, on a host where that is done in the page. */
  chooseModel?(): Promise<void>;
}
