// `liveturn/define` registers every public tag at once. So one that is large, and that a plain reply
// never draws, holds only its properties, and leaves the drawing to an inner element that loads late.
import { LitElement, type CSSResult } from 'lit';

/**
 * The inner element. It has no shadow root: it draws in that of the public element, and adds its
 * styles there, so that CSS parts and `:host` are the public element's.
 */
export class InnerElement extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    const root = this.getRootNode() as ShadowRoot;
    const { elementStyles } = this.constructor as typeof LitElement;
    const sheets = elementStyles
      .flatMap((styles) => (styles as CSSResult).styleSheet ?? [])
      .filter((sheet) => !root.adoptedStyleSheets.includes(sheet));
    // After the base styles, and before any that a subclass of the public element has added.
    root.adoptedStyleSheets = root.adoptedStyleSheets.toSpliced(1, 0, ...sheets);
    this.style.display = 'contents';
    return this;
  }
}
