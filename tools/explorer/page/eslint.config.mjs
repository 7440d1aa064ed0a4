import javascript from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

// The type checker knows which globals these have.
/** @type {import('eslint').Linter.Config} */
const scriptsOfTools = {
  files: ['tools/**/*.js'],
  languageOptions: { sourceType: 'script' },
  rules: { 'no-undef': 'off' },
};

export default defineConfig(javascript.configs.recommended, scriptsOfTools, {
  files: ['**/*.ts', '**/*.tsx'],
  extends: [typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    // The program's own text must stay text.
    'no-restricted-syntax': [
      'error',
      { selector: ':matches(Identifier, JSXIdentifier)[name=/(inner|outer|Adjacent)HTML/i]', message: 'Use text.' },
    ],
  },
});
