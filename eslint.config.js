import js from '@eslint/js'
import globals from 'globals'

export default [
  { ignores: ['**/dist/', 'bin/'] },
  js.configs.recommended,
  { files: ['**/*.jsx'], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  {
    languageOptions: { globals: { ...globals.browser, ...globals.nodeBuiltin } },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-eval': 'error',
      'no-new-func': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
]
