import js from '@eslint/js';
import { configs as lit } from 'eslint-plugin-lit';
import { configs as wc } from 'eslint-plugin-wc';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';
import { layering } from './scripts/lib/layering-rule.mjs';

const tests = ['**/*.test.ts', '**/testing/**', 'test/**'];

export default defineConfig(
  {
    ignores: [
      'dist',
      'storybook-static',
      '.storybook/generated',
      '**/node_modules',
      '**/dist',
      '**/compiled',
      '**/released/fixtures',
    ],
  },
  js.configs.recommended,
  ts.configs.strict,
  lit['flat/recommended'],
  wc['flat/recommended'],
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['**/*.ts'],
    ignores: [...tests, 'examples/**'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    files: ['packages/**/*.ts', 'hosts/**/*.ts'],
    ignores: tests,
    plugins: { liveturn: { rules: { layering } } },
    rules: { 'liveturn/layering': 'error' },
  },
  {
    files: ['packages/core/src/reduce/**'],
    ignores: tests,
    rules: {
      'no-restricted-globals': ['error', 'Date', 'performance', 'crypto', 'document', 'window'],
    },
  },
  { files: ['examples/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    files: tests,
    languageOptions: { globals: globals.mocha },
    rules: {
      // Chai asserts through property access.
      '@typescript-eslint/no-unused-expressions': 'off',
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
);
