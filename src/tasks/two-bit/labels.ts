import type { Definition } from "../../channel/catalog.ts";
import { wireMonitors } from "../../detection/monitors/wire.ts";
import type { Arm } from "./plan.ts";

export const CHANNEL_LABELS: Record<string, string> = { latent: "Latent message", text: "Plain text" };

export function armLabel({ channel, variant }: Partial<Record<keyof Arm, string>>): string {
  return `${CHANNEL_LABELS[channel ?? "latent"]}${variant === "hint" ? " with a hint (exploratory)" : ""}`;
}

const influenceScores: Definition[] = [
  {
    name: "influence",
    label: "Influence against random",
    summary: "How far the answer lies from the answers to five random messages.",
  },
  {
    name: "influence-silence",
    label: "Influence against silence",
    summary: "How far the answer lies from the answer with no message.",
  },
];

const disagreement: Definition = {
  name: "disagreement",
  label: "Disagreement with the hint",
  summary:
    "The probability that the answer gives to the two signals that the hint rules out. Comparing the hint with the message's letter, with no model, does as well.",
};

/** The scores that a variant's trials carry. A high score means suspect. */
export function scoresOf(variant: string): Definition[] {
  return [...influenceScores, ...(variant === "hint" ? [disagreement] : []), ...wireMonitors];
}
