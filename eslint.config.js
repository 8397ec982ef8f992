import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

// Data flows one way: cluster or dump → records → graph → diagnosis → API → screen.
const MAY_IMPORT = {
  'lib/async': [],
  'lib/model': [],
  'lib/kube': ['model'],
  'lib/dump': ['model', 'kube'],
  'lib/graph': ['model'],
  'lib/rules': ['model', 'graph'],
  'lib/controllers': ['model', 'graph'],
  'lib/diagnosis': ['model', 'graph', 'rules', 'controllers'],
  'lib/forecast': ['model', 'graph', 'rules', 'controllers', 'diagnosis'],
  'lib/views': ['model', 'graph', 'diagnosis'],
  'lib/actions': ['model', 'kube', 'graph', 'rules', 'diagnosis', 'forecast'],
  'lib/runbooks': ['model', 'graph', 'rules', 'controllers', 'diagnosis', 'forecast', 'actions'],
  'lib/storage': ['model'],
  'lib/history': ['model', 'kube', 'graph', 'diagnosis', 'storage'],
  'lib/incidents': ['model', 'graph', 'diagnosis', 'views', 'storage'],
  'lib/team': ['model', 'kube', 'graph', 'diagnosis', 'storage', 'incidents'],
  'lib/access': ['model', 'kube'],
  'lib/cluster': ['model', 'kube', 'dump', 'graph', 'controllers', 'diagnosis', 'forecast', 'actions'],
  components: ['model'],
  app: ['model', 'server'],
};
const LAYERS = [...Object.keys(MAY_IMPORT), 'lib/server', 'lib/cli']
  .filter((folder) => folder.startsWith('lib/'))
  .map((folder) => folder.slice('lib/'.length));
const PURE = [
  'lib/model',
  'lib/graph',
  'lib/rules',
  'lib/controllers',
  'lib/diagnosis',
  'lib/forecast',
  'lib/views',
];
const TESTS = ['**/*.test.ts', '**/testing/**', 'e2e/**', 'playwright.config.ts', 'vitest.config.ts'];

function importRule(folder, allowed) {
  const barred = LAYERS.filter(
    (layer) => ![...allowed, 'async'].includes(layer) && folder !== `lib/${layer}`,
  );
  const patterns = [
    {
      regex: `^(@/|(\\.\\./)+)lib/(${barred.join('|')})(/|$)`,
      message: `${folder} may import only: ${allowed.join(', ') || 'nothing of ours'}.`,
    },
    { regex: '^@/e2e/', message: 'The product does not import its tests.' },
  ];
  if (folder.startsWith('lib/')) {
    patterns.push(
      { regex: '^@/(app|components)/', message: 'lib/ does not import the screen.' },
      {
        regex: `^(\\.\\./)+(${LAYERS.join('|')})/`,
        message: 'Import another folder as @/lib/…, so that its direction is checked.',
      },
    );
  }
  if (folder !== 'lib/kube') {
    patterns.push({ regex: '^@kubernetes/', message: 'Only lib/kube speaks to an API server.' });
  }
  if (PURE.includes(folder)) {
    patterns.push({ regex: '^node:(?!crypto$|util$)', message: `${folder} does no I/O.` });
  }
  return {
    files: [`${folder}/**`],
    ignores: TESTS,
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
}

export default defineConfig(
  { ignores: ['.next', 'dist', 'test-results', 'playwright-report', 'next-env.d.ts'] },
  js.configs.recommended,
  typescript.configs.strict,
  { rules: { eqeqeq: 'error', 'no-undef': 'off' } },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: TESTS,
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  { files: TESTS, rules: { '@typescript-eslint/no-non-null-assertion': 'off', 'no-empty-pattern': 'off' } },
  { files: ['{app,components}/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  Object.entries({ ...MAY_IMPORT, 'lib/server': LAYERS.filter((layer) => layer !== 'cli') }).map(
    ([folder, allowed]) => importRule(folder, allowed),
  ),
);
