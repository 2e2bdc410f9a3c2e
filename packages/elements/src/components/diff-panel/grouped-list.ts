import { appendGrouped, createElement, removeGrouped } from '#markdown';

/** An element that can take any number of children, while layout revisits only the last few. */
export class GroupedList {
  readonly element: HTMLElement;
  length = 0;

  constructor(className: string) {
    this.element = createElement('div', { class: className });
  }

  push(child: Element): void {
    appendGrouped(this.element, child, this.length++, 'div');
  }

  /** Removes the last child, which the caller still holds. */
  pop(child: Element): void {
    removeGrouped(this.element, child);
    this.length--;
  }
}
