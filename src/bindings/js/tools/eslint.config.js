import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
  js.configs.recommended,
  ...typescript.configs.strict.map((config) => ({ ...config, files: ['**/*.ts'] })),
  {
    files: ['src/web/**', 'tests/web/**', 'tests/hosts/vite/**'],
    languageOptions: { globals: globals.browser },
  },
  { files: ['tests/**'], languageOptions: { globals: globals.node } },
  {
    rules: {
      eqeqeq: 'error',
      'prefer-const': 'error',
      'no-var': 'error',
      'max-len': ['error', { code: 100, ignoreStrings: true, ignoreRegExpLiterals: true }],
      // Game text and shared links are strangers' text, and must never be parsed as HTML.
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property })),
      ],
    },
  },
];
