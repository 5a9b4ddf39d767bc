import type { Chart } from "../../figures/chart.ts";
import { standaloneSvg } from "../../figures/standalone.ts";
import { saveFile } from "../controls/save-file.ts";

const PNG_SCALE = 3;

export async function saveFigure(chart: Chart, format: "svg" | "png"): Promise<void> {
  const svg = new Blob([standaloneSvg(chart, document)], { type: "image/svg+xml" });
  saveFile(`${chart.name}.${format}`, format === "svg" ? svg : await rasterise(svg));
}

async function rasterise(svg: Blob): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/png" });
}
