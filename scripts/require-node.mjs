const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);

if (major < 22 || (major === 22 && minor < 19)) {
  console.error(
    `Pi needs Node 22.19 or later, and this is ${process.version}. ` +
      "Run `npm ci` with install scripts allowed, which puts a newer Node in node_modules, or upgrade Node.",
  );
  process.exit(1);
}
