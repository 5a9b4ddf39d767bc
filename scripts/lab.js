// `npm run lab`: builds what is stale, then becomes the command line, so that signals reach it.
await import("./kernels.js");
await import("./build-node.js");
if (process.argv[2] === "serve" && !process.argv.includes("--help")) {
  const { build } = await import("vite");
  await build({ logLevel: "error" });
}
// npm starts scripts at the package's root, but paths mean where the user stands.
if (process.env.npm_lifecycle_event === "lab") process.chdir(process.env.INIT_CWD);
await import("../dist/node/main.js");
