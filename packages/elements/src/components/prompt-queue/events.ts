/** Hands the focus back to the composer, with any text that would otherwise be lost. */
export class ReturnEvent extends Event {
  constructor(readonly text: string) {
    super('lt-return');
  }
}
