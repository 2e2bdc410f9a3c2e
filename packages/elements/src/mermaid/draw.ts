/** Turns a model's diagram into SVG that fetches nothing. No other module imports mermaid. */
import { render } from 'lit';
import { unsafeHTML } from 'lit/directives/unsafe-html.js';
import type { Mermaid } from 'mermaid';

/** A drawn diagram, and its natural size in pixels. */
export interface Picture {
  readonly svg: SVGSVGElement;
  readonly width: number;
  readonly height: number;
}

/** An instance of our own, so that the application's settings and ours never meet. */
let mermaid: Mermaid | undefined;

async function loadMermaid(): Promise<Mermaid> {
  const { createMermaid } = await import('mermaid');
  // Earlier versions lay a diagram out in the page, which fetches its images before we see them.
  if (!createMermaid) throw new Error('liveturn/mermaid needs mermaid 13 or later.');
  return (mermaid ??= createMermaid());
}

/** Rejects with mermaid's own account of what is wrong with the source. */
export async function drawDiagram(source: string, isDark: boolean): Promise<Picture> {
  const library = mermaid ?? (await loadMermaid());
  const { svg, width, height } = await library.render('diagram', source, {
    config: {
      securityLevel: 'strict',
      theme: isDark ? 'dark' : 'default',
      // A model does not know the page's colours, so its choice of theme is ignored.
      secure: ['theme', 'themeVariables', 'darkMode'],
    },
  });
  return { svg: withoutAddresses(svg), width, height };
}

/** CSS that names a resource outside the picture, or that could hide one behind an escape. */
const mayFetch = /(?:url|src|image|image-set)\((?!["']?#)|@import|\\/i;
const isLocal = /^(?:#|data:image\/(?:png|jpeg|gif|webp|avif)[;,])/i;

/** Strict mode keeps scripts out, but lets a node be an image from anywhere, or a link. */
function withoutAddresses(markup: string): SVGSVGElement {
  // A document without a window fetches nothing. Lit parses into it under its Trusted Types policy.
  const inert = document.implementation.createHTMLDocument();
  render(unsafeHTML(markup), inert.body, { creationScope: inert });
  for (const element of inert.body.querySelectorAll<SVGElement>('*')) {
    const isSheet = element.localName === 'style';
    if (element.matches('script, foreignObject') || (isSheet && mayFetch.test(element.innerHTML)))
      element.remove();
    for (const { name, value } of [...element.attributes]) {
      if (name.endsWith('href') ? !isLocal.test(value) : mayFetch.test(value))
        element.removeAttribute(name);
    }
  }
  const svg = document.adoptNode(inert.querySelector('svg') as SVGSVGElement);
  // A strict Content Security Policy ignores the attribute, and allows the style object.
  for (const styled of [svg, ...svg.querySelectorAll<SVGElement>('[style]')])
    styled.style.cssText = styled.getAttribute('style') ?? '';
  return svg;
}
