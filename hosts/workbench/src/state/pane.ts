import { createSession, type LiveSession, type SessionDirectory } from '#core';
import { keepUnsent } from '#elements';
import { offerTipCard } from '../views/tip-card.js';

/** What a command has to say. It shows above the composer, and is no part of the conversation. */
export interface Note {
  readonly title: string;
  /** Text, or anything else that Lit can draw. */
  readonly body?: unknown;
  readonly isError?: boolean;
  /** Enter in the empty composer dismisses it. */
  readonly isLive?: boolean;
  dispose?(): void;
}

/** One column of the workbench: a session, and how it is shown. */
export class Pane {
  readonly session: LiveSession;
  #verbose: boolean;
  #note: Note | undefined;
  readonly #onChange: () => void;
  readonly #cleanUps: (() => void)[];

  constructor(directory: SessionDirectory, id: string, verbose: boolean, onChange: () => void) {
    this.session = createSession({ id, host: directory.open(id) });
    this.#verbose = verbose;
    this.#onChange = onChange;
    let shown: unknown;
    const stopWatching = this.session.subscribe(({ conversation: { info } }) => {
      if (info !== shown) onChange();
      shown = info;
    });
    const onLost = (body: string): void => {
      const title = 'This message was not sent, because the browser did not keep all of it.';
      this.show({ title, body, isError: true });
    };
    this.#cleanUps = [
      stopWatching,
      keepUnsent(this.session, { onLost }),
      offerTipCard(this.session),
    ];
  }

  get isEmpty(): boolean {
    const { conversation, unsent, connection } = this.session.state;
    return (
      connection === 'online' &&
      conversation.messages.length === 0 &&
      unsent.length === 0 &&
      !conversation.info.title
    );
  }

  get verbose(): boolean {
    return this.#verbose;
  }

  set verbose(verbose: boolean) {
    this.#verbose = verbose;
    this.#onChange();
  }

  get note(): Note | undefined {
    return this.#note;
  }

  show(note: Note | undefined): void {
    this.#note?.dispose?.();
    this.#note = note;
    this.#onChange();
  }

  close(): void {
    this.#note?.dispose?.();
    for (const cleanUp of this.#cleanUps) cleanUp();
    this.session.close();
  }
}
