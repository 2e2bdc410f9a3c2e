import type { PatchPart } from '#patch';

/** The reader took a file or a hunk in or out. */
export class ExcludeEvent extends Event {
  constructor(readonly excluded: readonly PatchPart[]) {
    super('lt-exclude');
  }
}

declare global {
  interface GlobalEventHandlersEventMap {
    'lt-exclude': ExcludeEvent;
  }
}
