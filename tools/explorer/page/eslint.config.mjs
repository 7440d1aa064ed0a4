import javascript from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig(javascript.configs.recommended, {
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
