// The command line of a checkout: builds what is stale, then becomes it, so that signals reach it.
await import("./build-stale.js");
// npm starts scripts at the package's root, but paths mean where the user stands.
if (process.env.npm_lifecycle_event === "lab") process.chdir(process.env.INIT_CWD);
await import("../dist/node/main.js");
