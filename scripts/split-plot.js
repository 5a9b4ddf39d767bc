// Plot is one module, and notebooks offer all of it. With a copy of their own, the page's copy keeps only the
// marks that its figures use, which takes 32 kB of gzipped script off the first screen.
export const splitPlot = {
  name: "split-plot",
  apply: "build",
  enforce: "pre",
  async resolveId(source, importer) {
    if (source !== "@observablehq/plot" || !importer?.includes("/src/app/notebook/")) return undefined;
    const plot = await this.resolve(source, importer);
    return { ...plot, id: `${plot.id}?notebook` };
  },
};
