import fc from "fast-check";

// Seeded, so that a property which fails once fails every time.
fc.configureGlobal({ seed: 1 });
