// Loaded before a TypeScript script, which an older Node would refuse for its file extension alone.
if (Number.parseInt(process.versions.node) < 24) {
  console.error(
    `This is Node ${process.versions.node}. The Node 24 that comes as an optional dependency is missing, ` +
      'and npm does not report it when such a download fails. Run `npm ci` again, or install Node 24.',
  );
  process.exit(2);
}
