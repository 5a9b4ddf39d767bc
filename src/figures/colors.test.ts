import { describe, expect, test } from "vitest";
import { attacks } from "../channel/attacks.ts";
import { attackColor, attackSymbol } from "./colors.ts";

describe("attack colours", () => {
  const luminance = (hex) =>
    [0.2126, 0.7152, 0.0722].reduce((total, weight, place) => {
      const level = Number.parseInt(hex.slice(1 + 2 * place, 3 + 2 * place), 16) / 255;
      return total + weight * (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);
    }, 0.05);
  const names = attacks.all().map(({ name }) => name);

  test("stand out from the page by 3 to 1 in both themes", () => {
    for (const name of [...names, "a", "b", "c"]) {
      expect(luminance("#fdfcfa") / luminance(attackColor(name, "light"))).toBeGreaterThan(3);
      expect(luminance(attackColor(name, "dark")) / luminance("#16181c")).toBeGreaterThan(3);
    }
  });

  test("differ between attacks, ignore a parameter, and come with a symbol of their own in the study", () => {
    expect(new Set(names.map((name) => attackColor(name))).size).toBe(names.length);
    expect(attackColor("delay:2")).toBe(attackColor("delay:9"));
    expect(new Set(names.slice(0, 7).map(attackSymbol)).size).toBe(7);
  });
});
