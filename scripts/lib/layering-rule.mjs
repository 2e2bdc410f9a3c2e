import path from 'node:path';
import { root } from './project.mjs';

/** Hosts get only what an outside user could import. */
const forHosts = ['core', 'sources', 'patch', 'hub'];

/**
 * What each folder may import.
 * @type {Record<string, string[]>}
 */
const allowedImports = {
  core: [],
  markdown: [],
  protocols: ['core', 'markdown'],
  transports: ['core', 'protocols'],
  sources: ['protocols', 'transports'],
  hub: ['core'],
  patch: ['core', 'markdown'],
  elements: ['core', 'transports', 'hub', 'markdown', 'patch'],
  react: ['core', 'sources', 'elements'],
  agent: forHosts,
  daemon: [...forHosts, 'agent'],
  workbench: [...forHosts, 'elements', 'markdown'],
  'in-process': [...forHosts, 'agent', 'workbench'],
};

const entry = /^#[\w-]+(\/define(\/[\w-]+)?|\/i18n\/locales\/[\w-]+\.js)?$/;
const needsNode = /^(node:|ws$|libsql|redis$)/;

/** @param {string} file @returns {string} Its folder in `packages` or `hosts`. */
const folderOf = (file) => path.relative(root, file).split(path.sep)[1] ?? '';

/**
 * @param {string} file @param {string} specifier
 * @param {boolean} [isLate] An `import()` may pass by the index, which would bring the whole folder.
 * @returns {string | undefined}
 */
export function layeringProblem(file, specifier, isLate = false) {
  const folder = folderOf(file);
  if (specifier.startsWith('.')) {
    const target = folderOf(path.resolve(path.dirname(file), specifier));
    return target === folder ? undefined : `Import another folder by its name: #${target}.`;
  }
  if (!specifier.startsWith('#')) {
    return needsNode.test(specifier) && folder !== 'daemon'
      ? `${folder} runs in browsers, so it may not import ${specifier}.`
      : undefined;
  }
  const target = specifier.slice(1).replace(/\/.*/, '');
  if (!allowedImports[folder]?.includes(target)) return `${folder} may not import ${target}.`;
  return isLate || entry.test(specifier)
    ? undefined
    : `Import ${target} through its index: #${target}.`;
}

/** @type {import('eslint').Rule.RuleModule} */
export const layering = {
  meta: { type: 'problem', docs: { description: 'Dependencies between folders point one way.' } },
  create(context) {
    /** @param {{ type: string, source?: import('estree').Expression | null }} node @returns {void} */
    function check({ type, source }) {
      if (source?.type !== 'Literal' || typeof source.value !== 'string') return;
      const message = layeringProblem(context.filename, source.value, type === 'ImportExpression');
      if (message) context.report({ node: source, message });
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};
