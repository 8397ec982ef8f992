/** ESLint's own cycle rules pass over type imports, which tangle a reader just as much. */
export default {
  forbidden: [
    {
      name: 'no-file-cycle',
      comment: 'Pass the part that is needed, or move the shared type to a file of its own.',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
    {
      name: 'no-folder-cycle',
      comment: 'Two features import each other. Move what both need into components/ui or components/data.',
      severity: 'error',
      scope: 'folder',
      from: { path: '^components/' },
      to: { circular: true },
    },
  ],
  options: {
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    includeOnly: '^(app|components|lib|scripts|e2e)/',
  },
};
