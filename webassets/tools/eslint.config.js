import js from '@eslint/js';
import globals from 'globals';

const markupSinks = '/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/';

export default [
  { ignores: ['**/third_party/', '**/node_modules/'] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-cond-assign': ['error', 'always'],
      'no-multi-assign': 'error',
      'no-var': 'error',
      'no-shadow': 'error',
      'prefer-const': 'error',
      'max-len': ['error', { code: 160 }],
    },
  },
  { files: ['tools/*.js'], languageOptions: { globals: globals.node } },
  { files: ['test/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  // What tests and benchmarks run in a page.
  { files: ['e2e/**/*.js'], languageOptions: { globals: globals.browser } },
  {
    files: ['static/**/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-console': 'error',
      'no-eval': 'error',
      'no-restricted-globals': ['error', 'close', 'event', 'name', 'open', 'status', 'top'],
      'no-restricted-syntax': [
        'error',
        { selector: `Identifier[name=${markupSinks}]`, message: 'Text from a run must stay text.' },
        { selector: 'TemplateElement[value.raw=/innerHTML/i]', message: 'Text from a run must stay text.' },
      ],
    },
  },
];
