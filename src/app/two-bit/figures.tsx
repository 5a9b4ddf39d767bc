import type { JSX } from "preact";
import { accuracyFigure } from "../../figures/two-bit.ts";
import { Figure } from "../results/figure.tsx";
import type { SectionProps } from "../results/section.ts";

export default function TwoBitFigures({ summary, backdrop, link }: SectionProps): JSX.Element {
  return <Figure {...accuracyFigure(summary.rows, { ...backdrop, link })} />;
}
