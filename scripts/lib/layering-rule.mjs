import path from 'node:path';
import { root } from './project.mjs';

const publicPackages = ['packages/core', 'packages/sources', 'packages/patch'];

/**
 * What each folder may import. Hosts get only what an outside user could import.
 * @type {Record<string, string[]>}
 */
const allowedImports = {
  'packages/core': [],
  'packages/patch': [],
  'packages/markdown': [],
  'packages/sources': ['packages/core'],
  'packages/elements': [...publicPackages, 'packages/markdown'],
  'packages/react': ['packages/core', 'packages/elements'],
  'hosts/agent': publicPackages,
  'hosts/daemon': [...publicPackages, 'hosts/agent'],
  'hosts/workbench': [...publicPackages, 'packages/elements'],
  'hosts/in-process': [...publicPackages, 'hosts/agent', 'hosts/workbench'],
};

const entryFile = /^src\/(index|define|[\w-]+\/define|locales\/[\w-]+)\.js$/;
/** The part of the core that elements need, which keeps the engine out of their first chunk. */
const coreForViews = 'packages/core/src/views.js';
const needsNode = /^(node:|ws$|libsql|redis$)/;

/** @param {string} file @returns {{ folder: string, inner: string }} */
function locate(file) {
  const segments = path.relative(root, file).split(path.sep);
  return { folder: segments.slice(0, 2).join('/'), inner: segments.slice(2).join('/') };
}

/** @param {string} file @param {string} specifier @returns {string | undefined} */
export function layeringProblem(file, specifier) {
  const { folder } = locate(file);
  if (!specifier.startsWith('.')) {
    return needsNode.test(specifier) && folder !== 'hosts/daemon'
      ? `${folder} runs in browsers, so it may not import ${specifier}.`
      : undefined;
  }
  const target = locate(path.resolve(path.dirname(file), specifier));
  if (target.folder === folder) return undefined;
  if (!allowedImports[folder]?.includes(target.folder)) {
    return `${folder} may not import ${target.folder}.`;
  }
  if (folder === 'packages/elements' && `${target.folder}/${target.inner}` === coreForViews) {
    return undefined;
  }
  return entryFile.test(target.inner) ? undefined : `Import ${target.folder} through its index.`;
}

/** @type {import('eslint').Rule.RuleModule} */
export const layering = {
  meta: { type: 'problem', docs: { description: 'Dependencies between folders point one way.' } },
  create(context) {
    /** @param {{ source?: import('estree').Expression | null }} node @returns {void} */
    function check({ source }) {
      if (source?.type !== 'Literal' || typeof source.value !== 'string') return;
      const message = layeringProblem(context.filename, source.value);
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
