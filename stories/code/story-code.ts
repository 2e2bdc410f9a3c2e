// Turns what a story renders into the HTML and the React that reproduce it.
import { html, nothing, render, type ReactiveElement } from 'lit';
import * as kit from '#elements';
import { calls } from './origins.js';
import { indent, Script } from './script.js';

export interface StoryCode {
  readonly html: string;
  readonly react: string;
}

/** Nothing is upgraded here, so an element's own properties are just those that the story set. */
const inert = document.implementation.createHTMLDocument();

const camelCase = (name: string): string => name.replace(/-(.)/g, (_, a) => a.toUpperCase());
const classNameOf = ({ localName }: Element): string => camelCase(`-${localName}`);
const classOf = (element: Element): typeof ReactiveElement | undefined =>
  Reflect.get(kit, classNameOf(element));
const escape = (text: string): string =>
  text.replace(/[&<"{]/g, (character) => `&#${character.charCodeAt(0)};`);
const fitsAttribute = (value: unknown): boolean =>
  typeof value === 'string' ? !/[\n"<&{]/.test(value) : value === true || typeof value === 'number';

/** The attribute of each of an element's properties that has one. */
function attributesOf(element: Element): Map<PropertyKey, string> {
  const elementClass = classOf(element);
  // Lit lists a class's properties when this is first read.
  if (!elementClass?.observedAttributes) return new Map();
  return new Map(
    [...elementClass.elementProperties]
      .filter(([, { attribute }]) => attribute !== false)
      .map(([name, { attribute }]) => [
        name,
        typeof attribute === 'string' ? attribute : String(name).toLowerCase(),
      ]),
  );
}

function propertiesOf(element: Element): [string, unknown][] {
  const fresh = document.createElement(element.localName);
  const isDefault = (value: unknown, usual: unknown): boolean =>
    value === undefined ||
    value === usual ||
    [value, usual].every((each) => Array.isArray(each) && each.length === 0);
  return Object.entries(element).filter(
    ([name, value]) => !isDefault(value, Reflect.get(fresh, name)),
  );
}

/** `tagOf` gives an element's name and then its attributes. */
function markup(parent: Element, tagOf: (element: Element) => string[]): string {
  const lines = Array.from(parent.childNodes, (node) => {
    if (node instanceof Text) return escape(node.data.trim().replace(/\s+/g, ' '));
    if (!(node instanceof Element)) return '';
    // The catalogue's own elements, such as the player, are no part of what is shown.
    if (node.localName.includes('-') && !classOf(node)) return markup(node, tagOf);
    const [name, ...attributes] = tagOf(node);
    const line = [name, ...attributes].join(' ');
    const open = line.length > 76 ? `<${indent([name, ...attributes].join('\n'))}\n>` : `<${line}>`;
    const inside = markup(node, tagOf);
    return `${open}${inside.startsWith('<') ? `${indent(`\n${inside}`)}\n` : inside}</${name}>`;
  });
  return lines.filter(Boolean).join('\n');
}

/** Gives names such as `session` and `session2`. */
function namer(): (wanted: string) => string {
  const counts = new Map<string, number>();
  return (wanted) => {
    const count = (counts.get(wanted) ?? 0) + 1;
    counts.set(wanted, count);
    return count > 1 ? wanted + count : wanted;
  };
}

const attribute = (name: string, value: unknown): string =>
  value === true || value === '' ? name : `${name}="${escape(String(value))}"`;

/** Diagrams are drawn only in a page that asks for them. */
const hasDiagram = (element: Element): boolean =>
  'text' in element && String(element.text).includes('```mermaid');

function asHtml(root: Element): string {
  const script = new Script('ts');
  const paragraphs: string[] = [];
  const nameFor = namer();
  const page = markup(root, (element) => {
    const tag = element.localName;
    if (classOf(element)) script.import(`liveturn/define/${tag}`);
    if (hasDiagram(element)) script.import('liveturn/mermaid');
    const attributes = Array.from(element.attributes, ({ name, value }) => attribute(name, value));
    const variable = nameFor(camelCase(tag));
    const statements: string[] = [];
    for (const [name, value] of propertiesOf(element)) {
      const reflected = fitsAttribute(value) && attributesOf(element).get(name);
      if (reflected) attributes.push(attribute(reflected, value));
      else statements.push(`${variable}.${name} = ${script.print(value)};`);
    }
    const call = calls.get(element);
    if (call) statements.push(`${script.call(call, variable)};`);
    if (statements.length > 0) {
      const twins = [...root.querySelectorAll(tag)];
      const found = twins[1] ? `All('${tag}')[${twins.indexOf(element)}]` : `('${tag}')`;
      statements.unshift(`const ${variable} = document.querySelector${found};`);
      paragraphs.push(statements.join('\n'));
    }
    return [tag, ...attributes];
  });
  const module = script.finish(...paragraphs).replaceAll('</script', '<\\/script');
  return `${page}\n\n<script type="module">${indent(`\n${module}`)}\n</script>\n`;
}

function styleObject(style: string): object {
  const declarations = style.split(';').map((text) => text.split(/:(.*)/s, 2).map((s) => s.trim()));
  return Object.fromEntries(
    declarations.map(([name = '', value]) => [
      name.startsWith('--') ? name : camelCase(name),
      value,
    ]),
  );
}

function asReact(root: Element): string {
  const script = new Script('jsx');
  const constants: string[] = [];
  const hooks: string[] = [];
  const nameFor = namer();

  function prop(name: string, value: unknown): string {
    if (typeof value !== 'number' && value !== '' && fitsAttribute(value)) {
      return attribute(name, value);
    }
    const code = script.print(value);
    if (/^\w+$/.test(code) || name === 'style') return `${name}={${code}}`;
    // Outside the component, so that a render does not make it again.
    const constant = nameFor(name);
    constants.push(`const ${constant} = ${code};`);
    return `${name}={${constant}}`;
  }

  const view = markup(root, (element) => {
    const tag = classOf(element) ? classNameOf(element) : element.localName;
    if (classOf(element)) script.import('liveturn/react', tag);
    if (hasDiagram(element)) script.import('liveturn/mermaid');
    const props = Array.from(element.attributes, ({ name, value }) => {
      if (name === 'style') return prop(name, styleObject(value));
      const [property] = [...attributesOf(element)].find(([, each]) => each === name) ?? [];
      if (!property) return prop(name === 'class' ? 'className' : name, value);
      const { type } = classOf(element)?.elementProperties.get(property) ?? {};
      return prop(String(property), type === Boolean || (type === Number ? Number(value) : value));
    });
    props.push(...propertiesOf(element).map(([name, value]) => prop(name, value)));
    const call = calls.get(element);
    if (call) {
      const ref = nameFor('ref');
      script.import('react', 'useEffect');
      script.import('react', 'useRef');
      hooks.push(`const ${ref} = useRef(null);`);
      hooks.push(`useEffect(() => ${script.call(call, `${ref}.current`)}, []);`);
      props.push(`ref={${ref}}`);
    }
    return [tag, ...props];
  }).replace(/(\n *)?><\/\w+>/g, (_, space = ' ') => `${space}/>`);

  const tree = root.children.length > 1 ? `<>${indent(`\n${view}`)}\n</>` : view;
  const result = tree.includes('\n') ? `(${indent(`\n${tree}`)}\n)` : tree;
  const body = indent(['', ...hooks, `return ${result};`].join('\n'));
  return `${script.finish(...constants, `export default function Example() {${body}\n}`)}\n`;
}

type Settings = Record<string, unknown>;

export function directionOf({ direction, language }: Settings): string {
  if (direction !== 'auto') return String(direction);
  return language === 'ar' ? 'rtl' : 'ltr';
}

/** `template` is what a story's `render` returns. The toolbar's switches go on an element around it. */
export function codeOf(
  template: unknown,
  { parameters, globals }: { parameters: Settings; globals: Settings },
): StoryCode {
  const style = [
    parameters.fill && 'height: 100vh',
    globals.theme !== 'system' && `color-scheme: ${globals.theme}`,
  ].filter(Boolean);
  const page = html`<div
    style=${style.join('; ') || nothing}
    lang=${globals.language === 'en' ? nothing : globals.language}
    dir=${directionOf(globals) === 'ltr' ? nothing : 'rtl'}
  >
    ${template}
  </div>`;
  const outer = inert.createElement('div');
  render(page, outer, { creationScope: inert });
  const inner = outer.firstElementChild as Element;
  const root = inner.hasAttributes() ? outer : inner;
  return { html: asHtml(root), react: asReact(root) };
}
