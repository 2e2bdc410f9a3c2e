/** Registers an element once. A tag that is already taken is left as it is. */
export function defineElement(tag: string, element: CustomElementConstructor): void {
  const registered = customElements.get(tag);
  if (!registered) customElements.define(tag, element);
  else if (registered !== element) {
    console.warn(`liveturn: <${tag}> is already defined by another class, which stays in use.`);
  }
}
