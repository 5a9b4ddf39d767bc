import { type PublishedRow, ROW_KEYS, type Row, type RowKeys } from "../../stats/rows.ts";
import data from "./published.json";

export const published: { source: string; rows: PublishedRow[]; twoBitRows: PublishedRow[] } = data;

/** What the study's rows leave unsaid. */
const IMPLIED: RowKeys = { channel: "latent", variant: "plain", defense: "none", fallback: "zero" };

/** The one of `rows` that is about the same quantity. */
export function findPublished(
  rows: PublishedRow[],
  ours: RowKeys & Pick<Row, "measure">,
): PublishedRow | undefined {
  return rows.find(
    (theirs) =>
      theirs.measure === ours.measure &&
      ROW_KEYS.every((key) => (theirs[key] ?? IMPLIED[key]) === (ours[key] ?? IMPLIED[key])),
  );
}
